# conda env create -f environment.yml && conda activate rlcourse && rlcourse lab
name: rlcourse
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - anywidget>=0.9
  - ipywidgets>=8.1
  - jupyterlab>=4.4
  - matplotlib-base>=3.9
  - nbgrader>=0.9.5
  - numba>=0.61
  - numpy>=2.0
  - scipy>=1.13.1
  - pip
  - pip:
      # The course itself, with the rest of what pyproject.toml lists.
      - --editable .
