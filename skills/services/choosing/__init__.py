"""Which skills a message may be for, and whether to ask the customer which they mean."""
