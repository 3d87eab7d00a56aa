from railbird.cli.commands.players import alias, note

__all__ = ["alias", "note"]
