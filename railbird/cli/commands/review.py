from railbird.cli.commands.hands import review
from railbird.cli.commands.players import model

__all__ = ["model", "review"]
