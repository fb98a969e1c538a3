# LOLO-DCV written on glmnet, for the reference results and the benchmarks.
suppressMessages(library(glmnet))

refit <- function(x, y, columns, held_out) {
  x <- cbind(1, as.matrix(x[, columns, drop = FALSE]))
  fit <- suppressWarnings(glm.fit(x[!held_out, , drop = FALSE], y[!held_out], family = poisson()))
  predictor <- drop(x %*% ifelse(is.na(coef(fit)), 0, coef(fit)))
  bounded <- pmin(pmax(predictor[held_out], min(predictor[!held_out])), max(predictor[!held_out]))
  pmax(exp(bounded), 0.5 / sum(!held_out))
}

lolo_dcv <- function(x, y, groups, ...) {
  lapply(sort(unique(groups)), function(level) {
    held_out <- groups == level
    rows <- x[!held_out, ]
    # Given its grid, cv.glmnet fits every fold on it instead of interpolating.
    largest <- glmnet(rows, y[!held_out], "poisson", nlambda = 3, lambda.min.ratio = 0.9)$lambda[1]
    grid <- largest * ifelse(nrow(rows) < ncol(x), 1e-2, 1e-4)^(0:99 / 99)
    folds <- as.integer(factor(groups[!held_out]))
    cv <- cv.glmnet(rows, y[!held_out], family = "poisson", foldid = folds, lambda = grid, ...)
    lapply(c(min = "lambda.min", `1se` = "lambda.1se"), function(rule) {
      columns <- which(abs(coef(cv, s = rule)[-1]) > 1e-10)
      list(lambda = cv[[rule]], columns = I(columns - 1), predictions = refit(x, y, columns, held_out))
    })
  })
}
