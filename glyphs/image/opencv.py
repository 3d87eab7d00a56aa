"""Import OpenCV from here, so that it keeps to one thread: there is a worker for each core."""

import cv2

__all__ = ["cv2"]

cv2.setNumThreads(1)
