target_sources(glc_io PRIVATE ../../base/version.c)
