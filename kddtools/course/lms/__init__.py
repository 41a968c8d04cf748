"""The road between the course folder and an LMS: a download coming in, and upload/ going out."""
