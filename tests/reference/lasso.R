# glmnet's answers, converged tightly. From the project's root: Rscript tests/reference/lasso.R
source("tests/reference/lolo_dcv.R")

source("tests/reference/read.R")

cases <- list(
  list(data = "diabetes", formula = "y ~ .", family = "gaussian", alpha = 1),
  list(data = "hitters", formula = "Salary ~ .", family = "gaussian", alpha = 0),
  list(data = "prostate", formula = "lpsa ~ . - train", family = "gaussian", alpha = 0.4, keep = "age"),
  list(data = "cement", formula = "y ~ .", family = "gaussian", alpha = 1),
  list(data = "quine", formula = "Days ~ (Eth + Sex + Age)^2 + Lrn", family = "poisson", alpha = 1, keep = "Lrn"),
  list(data = "insurance", formula = "Claims ~ factor(District) + Group + Age + offset(log(Holders))", family = "poisson", alpha = 0.5),
  list(data = "birthwt", formula = "low ~ age + lwt + factor(race) + smoke + ptl + ht + ui", family = "binomial", alpha = 1),
  list(data = "colon", formula = "tissue ~ .", family = "binomial", alpha = 1),
  list(data = "colon", formula = "log(g1) ~ .", family = "gaussian", alpha = 0.5)
)

run <- function(case) {
  frame <- model.frame(as.formula(case$formula), read(case$data))
  x <- model.matrix(terms(frame), frame)
  labels <- attr(terms(frame), "term.labels")[attr(x, "assign")]
  arguments <- list(
    x = x[, -1], y = model.response(frame), family = case$family, alpha = case$alpha,
    offset = model.offset(frame), penalty.factor = as.numeric(!labels %in% case$keep),
    thresh = 1e-17, maxit = 1e8
  )
  grid <- do.call(glmnet, arguments)$lambda
  cv <- suppressWarnings(do.call(cv.glmnet, c(arguments, list(lambda = grid, foldid = (seq_len(nrow(x)) - 1) %% 5 + 1))))
  shown <- round(seq(5, length(grid), length.out = 5))
  coefficients <- as.matrix(coef(cv$glmnet.fit))[, shown]
  columns <- which(rowSums(coefficients != 0) > 0)
  c(case, list(
    lambdas = grid, cv_mean = cv$cvm, cv_se = cv$cvsd, lambda_min = cv$lambda.min, lambda_1se = cv$lambda.1se,
    shown = shown - 1, columns = unname(columns - 1), coefs = unname(t(coefficients[columns, ]))
  ))
}

anopheles <- read("anopheles")
terms <- "season + rainy_days + rainfall + temperature + vegetation + soil + watercourse + repellent"
x <- model.matrix(as.formula(sprintf("~ (%s)^2", terms)), anopheles)[, -1]
lolo <- list(terms = terms, folds = lolo_dcv(x, anopheles$anopheles, anopheles$village, thresh = 1e-13, maxit = 1e8))

results <- list(glmnet = as.character(packageVersion("glmnet")), paths = lapply(cases, run), lolo = lolo)
jsonlite::write_json(results, "tests/reference/lasso.json", auto_unbox = TRUE, digits = I(9))
