find_package(ZLIB REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)

target_sources(glc_io PRIVATE grid.c lines.c list.c mps.c mps_draft.c mps_fields.c mps_records.c
               names.c span.c table.c)
target_include_directories(glc_io SYSTEM PRIVATE ${CSV_INCLUDE_DIR})
target_link_libraries(glc_io PRIVATE ZLIB::ZLIB ${CSV_LIBRARY})
