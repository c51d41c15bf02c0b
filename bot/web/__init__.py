"""The web server, links, and what all pages share."""
