"""The pages in the browser, and what they keep in the desk's folder."""
