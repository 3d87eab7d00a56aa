import json

from typer.testing import CliRunner

from railbird.cli.main import app


def run(line, typed=None):
    result = CliRunner().invoke(app, line.split(), typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def words(line, typed=None):
    """The output, whatever the widths of its columns."""
    return " ".join(run(line, typed).split())


def records(line):
    return [json.loads(record) for record in run(line + " --json").splitlines()]
