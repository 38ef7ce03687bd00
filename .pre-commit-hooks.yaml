- id: caselens
  name: caselens
  description: Check Neuro OJ problems for leaks of hidden test data, with the caselens that is installed
  entry: caselens check
  language: system
  # A change to any file of a package can leak, and so can a deletion, so it checks whole packages.
  pass_filenames: false
  always_run: true
