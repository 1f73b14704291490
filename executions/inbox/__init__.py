"""Where people answer the customers whom the bot hands over."""
