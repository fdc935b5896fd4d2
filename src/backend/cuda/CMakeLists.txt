find_package(CUDAToolkit 12 REQUIRED)

# The host code, which the tests also link with their stand-in for CUDA.
add_library(glc_cuda_host OBJECT advance.c algebra.c cuda.c dense.c device.c queue.c schedule.c
            slots.c sparse.c)
target_include_directories(glc_cuda_host SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(glc_cuda_host PUBLIC glc_core)

add_library(glcnet_cuda MODULE)
target_link_libraries(glcnet_cuda PRIVATE glc_cuda_host CUDA::cublas CUDA::cusolver)
target_link_options(glcnet_cuda PRIVATE LINKER:--as-needed)
set_target_properties(glcnet_cuda PROPERTIES LINKER_LANGUAGE CUDA)

function(glc_add_cuda_kernels name source)
  add_library(${name} OBJECT ${source})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(${name} PRIVATE $<$<BOOL:${GLC_WERROR}>:-Werror=all-warnings>)
  set_target_properties(${name} PROPERTIES CUDA_VISIBILITY_PRESET hidden)
  target_sources(glcnet_cuda PRIVATE $<TARGET_OBJECTS:${name}>)
endfunction()

# As the tables NAME_float and NAME_double.
function(glc_add_cuda_kernels_twice name source)
  foreach(real float double)
    glc_add_cuda_kernels(${name}_${real} ${source})
    target_compile_definitions(${name}_${real} PRIVATE GLC_REAL=${real} GLC_KERNELS=${name}_${real})
  endforeach()
endfunction()

glc_add_cuda_kernels_twice(glc_cuda_kernels kernels.cu)

find_path(NCCL_INCLUDE_DIR nccl.h HINTS ${CUDAToolkit_INCLUDE_DIRS})
function(glc_add_ring plugin nccl_library)
  if(NCCL_INCLUDE_DIR)
    target_sources(${plugin} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ring.c)
    target_include_directories(${plugin} SYSTEM PRIVATE ${NCCL_INCLUDE_DIR})
    target_compile_definitions(${plugin} PRIVATE GLC_NCCL_LIBRARY="${nccl_library}")
  else()
    target_sources(${plugin} PRIVATE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ring_absent.c)
  endif()
endfunction()

glc_add_ring(glcnet_cuda libnccl.so.2)
