"""``python -m exactident``."""

from exactident.cli import main

if __name__ == "__main__":
    main()
