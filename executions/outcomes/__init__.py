"""Whether the bot is helping: conversations are judged in a job, and added up by day."""
