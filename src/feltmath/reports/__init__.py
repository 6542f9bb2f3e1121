"""One document model, the documents built in it, and a small writer for each format."""
