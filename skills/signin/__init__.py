"""What pages and routes need to know of signing in. Its own pages are in `skillengine.signin`."""
