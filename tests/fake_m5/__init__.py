"""An M5GO with no hardware: the real firmware under real MicroPython, a strict fake of UIFlow, and a renderer."""
