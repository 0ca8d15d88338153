"""A blocking client of the gazed eye tracker.

>>> with connect() as tracker:
...     for gaze in tracker.gaze():
...         print(gaze.x, gaze.y)
"""

from gazed_client.errors import GazedError
from gazed_client.messages import Event, Gaze
from gazed_client.subscription import Subscription
from gazed_client.targets import Target
from gazed_client.tracker import Tracker, connect

__all__ = ["Event", "Gaze", "GazedError", "Subscription", "Target", "Tracker", "connect"]
