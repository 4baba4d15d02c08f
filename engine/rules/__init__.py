"""What all kinds of town share. Pure: no I/O, no clock and no chance but the tick's."""
