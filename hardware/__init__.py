"""The desk device: the host's end of the serial link. The board's end is in firmware/."""
