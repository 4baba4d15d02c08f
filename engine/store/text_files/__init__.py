"""Reading and writing text files safely, and turning their text into data."""
