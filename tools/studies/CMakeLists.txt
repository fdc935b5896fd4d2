# Each study in C is the program study-NAME. They take their flags and JSON from tools/glcnet.
add_library(glc_study STATIC numbers.c study.c ../glcnet/arguments.c ../glcnet/json.c)
target_include_directories(glc_study PUBLIC ../glcnet)
target_include_directories(glc_study SYSTEM PUBLIC ${JANSSON_INCLUDE_DIR})
target_link_libraries(glc_study PUBLIC glc_io ${JANSSON_LIBRARY})

add_executable(study-assignment assignment.c assignment_networks.c)
add_executable(study-proteins classifier.c graphs.c proteins.c)
add_executable(study-qap qap.c qap_exchange.c qap_network.c qap_problem.c)
foreach(study assignment proteins qap)
  target_link_libraries(study-${study} PRIVATE glc_study)
endforeach()
