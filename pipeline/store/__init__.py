"""The database of hands.

Each layer imports only those before it: the modules of this folder, then `read`, then `write`, and
last `hands.py`, which is the way in.
"""
