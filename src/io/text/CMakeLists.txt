find_package(Iconv REQUIRED) # part of glibc, but a library of its own under conda
find_package(ZLIB REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)

target_sources(glc_io PRIVATE csv_reader.c draft.c grid.c halves.c lines.c list.c lp.c lp_statements.c
               lp_tokens.c lp_writer.c mps.c mps_fields.c mps_records.c mps_writer.c names.c
               numerals.c printer.c results_table.c scenario_header.c scenario_table.c
               sheet.c span.c table.c)
target_include_directories(glc_io SYSTEM PRIVATE ${CSV_INCLUDE_DIR})
target_link_libraries(glc_io PRIVATE Iconv::Iconv ZLIB::ZLIB ${CSV_LIBRARY})
