"""What a flow's steps work with: the run, its data, questions, conditions and tool calls."""
