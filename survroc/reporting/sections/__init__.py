"""Each function here calls public analyses, and returns a `Section` of the page."""
