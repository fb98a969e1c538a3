# Rscript benchmarks/peers.R JOB FORMULA FAMILY CSV...: CPU seconds and answer for each table.
source("tests/reference/lolo_dcv.R")
arguments <- commandArgs(trailingOnly = TRUE)
model <- as.formula(arguments[2])
law <- arguments[3]

search <- function(direction) {
  upper <- formula(terms(model, data = d))
  start <- update(upper, . ~ 1)
  if (law == "negbin") {
    return(extractAIC(MASS::stepAIC(eval(bquote(MASS::glm.nb(.(start), d))), upper, trace = 0))[2])
  }
  fit <- eval(if (law == "gaussian") bquote(lm(.(start), d)) else bquote(glm(.(start), law, d)))
  extractAIC(step(fit, upper, direction = direction, trace = 0))[2]
}
lolo <- function(design) {
  folds <- lolo_dcv(design(model, d)[, -1], d$anopheles, d$village)
  unlist(lapply(folds, function(fold) fold$`1se`$lambda))
}
# glmnet is handed its matrix ready made, and keeps its default, looser, tolerance.
penalised <- function(alpha) {
  folds <- (seq_len(nrow(d)) - 1) %% 10 + 1
  min(cv.glmnet(x, d[[1]], family = law, alpha = alpha, foldid = folds)$cvm)
}
sparse_lasso <- function() {
  folds <- (seq_len(nrow(d)) - 1) %% 10 + 1
  min(cv.glmnet(sparse, d[[1]], family = law, foldid = folds)$cvm)
}
# The least deviance of each size, over every subset.
loop_over_subsets <- function() {
  sapply(seq_len(ncol(x)), function(size) {
    min(combn(ncol(x), size, function(kept) glm.fit(cbind(1, x[, kept]), d[[1]], family = get(law)())$deviance))
  })
}
printed_fit <- function() {
  fit <- if (law == "gaussian") lm(model, d) else glm(model, law, d)
  capture.output(print(summary(fit)))
  AIC(fit)
}
jobs <- list(
  sparse_lasso = sparse_lasso,
  glm_subsets = loop_over_subsets,
  fit = printed_fit,
  step = function() search("both"),
  replicates = function() {
    first <- search("forward")
    kept <- d
    for (replicate in 2:1000) {
      x <- matrix(rnorm(2000), 100)
      d <<- data.frame(y = rowSums(x[, 1:3]) + rnorm(100), x)
      search("forward")
    }
    d <<- kept
    first
  },
  subsets = function() summary(leaps::regsubsets(model, d, nvmax = 100, really.big = TRUE))$rss,
  lasso = function() penalised(1),
  ridge = function() penalised(0),
  elastic_net = function() penalised(0.5),
  lolo_dense = function() lolo(model.matrix),
  lolo_sparse = function() lolo(Matrix::sparse.model.matrix)
)

invisible(loadNamespace("leaps"))
clock <- function() sum(proc.time()[1:2])
results <- list()
for (path in arguments[-(1:3)]) {
  d <- read.csv(path, stringsAsFactors = TRUE)
  x <- data.matrix(d[-1])
  if (arguments[1] == "sparse_lasso") sparse <- Matrix::sparse.model.matrix(model, d)[, -1]
  job <- jobs[[arguments[1]]]
  if (arguments[1] %in% c("step", "subsets", "lasso", "sparse_lasso", "ridge", "elastic_net") && length(x) < 1e5) job()  # R compiles on first use
  invisible(gc())  # or the job would pay for clearing what read.csv left
  if (arguments[1] == "fit") job()
  calls <- 0
  started <- clock()
  while (clock() - started < 1) {
    answer <- job()
    calls <- calls + 1
  }
  results[[length(results) + 1]] <- list(seconds = (clock() - started) / calls, answer = answer)
}
cat(jsonlite::toJSON(results, auto_unbox = TRUE, digits = NA))
