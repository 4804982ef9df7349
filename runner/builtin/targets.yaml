# The built-in targets, in a suite file's own format.
targets:
  host: {cc: cc}
