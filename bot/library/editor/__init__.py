"""The library as forms: what each thing has to fill in, and the files that a change makes."""
