"""What a request passes in `serve` before Django sees it. It waits here at almost no cost."""
