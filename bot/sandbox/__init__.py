"""Running other people's JavaScript, in processes that have no files, network or secrets."""
