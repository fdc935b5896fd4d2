target_sources(glcnet_program PRIVATE model_page.c page.c plot.c report.c results_page.c row_survey.c
               rows_page.c run_page.c survey.c)

# The bytes of page.html, as the items of a C array.
file(READ page.html digits HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes ${digits})
file(CONFIGURE OUTPUT page.html.inc CONTENT "${bytes}\n")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.html)
target_include_directories(glcnet_program PRIVATE .. ${CMAKE_CURRENT_BINARY_DIR})
