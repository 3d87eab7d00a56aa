"""Flags, the environment and the settings file; and `railbird doctor`."""

import pytest

from glyphs.errors import RailbirdError
from harness import samples
from harness.fleet.servers import free_port
from workers.config.settings import Settings

TEXT = 'format = 1\nredis-url = "redis://file"  # Zoë\'s\nspool_mb = 5\n\n[capture]\nname = "Zoë"\n'


@pytest.fixture
def file(shell):
    shell.settings.make_home()
    return shell.settings.home / "railbird.toml"


def findings(shell, *flags, status=0, **env):
    found = shell.json("doctor", "--json", *flags, status=status, DISPLAY="", **env)
    return {f"{one['subject']} {one['verdict']}": one["detail"] for one in reversed(found)}


@pytest.mark.parametrize(
    "saved",
    [TEXT.encode(), TEXT.encode("utf-8-sig"), TEXT.replace("\n", "\r\n").encode("utf-16")],
    ids=["plain", "with a mark", "Notepad's"],
)
def test_the_file_reads_the_same_however_it_was_saved(file, saved):
    file.write_bytes(saved)
    settings = Settings.load()
    assert (settings.url, settings.spool_mb) == ("redis://file", 5)
    assert settings.commands == {"capture": {"name": "Zoë"}}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("redis_ur = 'x'", "did you mean `redis_url`"),
        ("format = 2", "upgrade Railbird"),
        ("home = 'x'", "RAILBIRD_HOME"),
        ("spool_mb = -1", "whole number above 0"),
        ("spool_mb = true", "whole number above 0"),
        ("token = 5", "text in quotes"),
        ("log_level = 'loud'", "debug, info"),
        ("redis_url = redis://x", "line 1"),
        ("#" * 200_000, "too large"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_setting_is_named_with_its_file(file, text, cause):
    file.write_text(text)
    with pytest.raises(RailbirdError, match=cause) as raised:
        Settings.load()
    assert str(file) in str(raised.value)


def test_a_flag_beats_the_environment_which_beats_the_file(shell, file, tmp_path):
    file.write_text(f"redis_url = 'unix://{tmp_path}/file'")
    env = {"RAILBIRD_REDIS_URL": f"unix://{tmp_path}/env"}
    assert "/file" in shell.error("status")
    assert "/env" in shell.error("status", **env)
    assert "/flag" in shell.error("status", "--redis-url", f"unix://{tmp_path}/flag", **env)


def test_a_hubs_workers_go_by_its_flags_and_not_by_the_environment(shell, tmp_path):
    shell.env["RAILBIRD_LOG_LEVEL"] = "error"
    shell.env["RAILBIRD_REDIS_URL"] = f"unix://{tmp_path}/env"
    flags = "--home", "other", "--log-level", "debug", "--redis-url", ""
    done = shell.run("replay", samples.video(samples.SHORT_STACKS), *flags)
    assert done.stderr.count('"hand stored"') == len(samples.truth(samples.SHORT_STACKS))
    assert (tmp_path / "other/railbird.sqlite3").exists() and not shell.settings.home.exists()


def test_a_table_gives_a_command_its_options(shell, file):
    file.write_text("[capture]\nvideo = 'from the file.mkv'")
    assert "from the file.mkv" in shell.error("capture")
    assert "flag.mkv" in shell.error("capture", "--video", "flag.mkv")
    file.write_text("[capture]\nregoin = '0,0,9,9'")
    assert "did you mean `region`" in findings(shell, status=1)["settings failed"]


def test_the_doctor_passes_a_new_machine_and_warns_of_a_missing_screen(shell):
    found = findings(shell)
    assert "cannot watch this screen" in found.pop("display warning")
    assert {f"{s} ok" for s in ("versions", "settings", "redis", "store", "profiles")} <= {*found}


def test_the_doctor_says_how_to_mend_each_fault(shell, file):
    (shell.settings.home / "railbird.sqlite3").write_bytes(b"not a store" * 100)
    (broken := shell.settings.home / "profiles/club").mkdir(parents=True)
    (broken / "profile.toml").write_text("format = 1")
    file.write_text(f"redis_url = 'redis://:secret@127.0.0.1:{free_port()}'")
    file.chmod(0o644)
    found = findings(shell, status=1)
    assert "chmod 600" in found["settings warning"]
    assert "Check the URL" in found["redis failed"]
    assert "RAILBIRD_HOME" in found["store failed"]
    assert "railbird profile remove club" in found["profiles failed"]


def test_the_doctor_finds_a_redis_that_would_lose_hands(shell, server):
    server.client.config_set("maxmemory", "1gb", "maxmemory-policy", "allkeys-lru")
    found = findings(shell, "--redis-url", server.url)
    assert "noeviction" in found["redis warning"]
