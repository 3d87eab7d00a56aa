"""Opponent models after Poki and JuariBot, their strategies, and the review of a finished hand.

All that the models learn is integer counts that add up over hands; see `observations`.
Nothing here knows of the store.
"""
