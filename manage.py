#!/usr/bin/env python
from skillengine.cli import main

if __name__ == "__main__":
    main()
