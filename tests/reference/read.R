# A bundled data set, or one that only the tests use.
read <- function(name) {
  paths <- sprintf(c("datasets/%s.csv", "tests/reference/%s.csv"), name)
  read.csv(paths[file.exists(paths)], stringsAsFactors = TRUE, na.strings = c("", "NA"))
}
