# From this folder: conda env create -f environment.yml, conda activate varsel, then varsel lab
name: varsel
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - pip
  - jupyterlab>=4.3
  - ipywidgets>=8.1
  - matplotlib-base>=3.9
  - statsmodels>=0.14.6
  - formulaic>=1.2.1
  - numba>=0.61
  - pytest
  - nbval
  # The course, and the dependencies of pyproject.toml that conda has not already provided.
  - pip:
      - .
