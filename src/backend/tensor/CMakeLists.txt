target_sources(glc_core PRIVATE cpu.c cpu_operators.c)

if(TARGET glc_cuda_host)
  target_sources(glc_cuda_host PRIVATE cuda.c cuda_operators.c)
  glc_add_cuda_kernels_twice(glc_net_kernels kernels.cu)
endif()
