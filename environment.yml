# What glcnet is built with, for a machine without root. docs/install.md adds libcsv.
name: glcnet
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cmake >=3.22
  - make
  - hdf5 >=1.10.7 nompi_*
  - jansson
  - liblapacke
  - openblas
  - openmpi
  - suitesparse
  - xxhash
  - zlib
