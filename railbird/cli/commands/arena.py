from railbird.cli.commands.odds import arena

__all__ = ["arena"]
