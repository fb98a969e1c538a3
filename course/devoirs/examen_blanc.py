# %% [markdown]
# # Examen blanc · Les retards d'un transporteur
#
# **Leçons 1 à 11. Durée : deux heures.** Noté sur 20. Les quatre parties sont indépendantes.
#
# Un transporteur de colis a relevé l'activité de ses 120 agences pendant un mois. Il veut comprendre ce qui allonge les délais, et ce qui fait monter les réclamations. Vos données sont **simulées**.
#
# | Colonne | Signification |
# |:--|:--|
# | `delai` | délai moyen de livraison, en heures |
# | `distance`, `arrets` | longueur d'une tournée en km, et son nombre moyen d'arrêts |
# | `bouchons` | minutes perdues dans la circulation, par tournée |
# | `poids` | poids moyen d'un colis, en kg |
# | `remplissage` | taux de remplissage de l'entrepôt, en % |
# | `interim`, `absences` | parts d'intérimaires et d'absents, en % |
# | `flotte` | âge moyen des véhicules, en années |
#
# Ces neuf colonnes forment le tableau `delays`. Dans le tableau `claims`, `delai` est remplacé par `reclamations`, le nombre de réclamations, et `colis`, le nombre de colis livrés, en milliers.
#
# **Mode d'emploi**
#
# 1. Dans la cellule ci-dessous, remplacez les trois points par votre numéro d'étudiant, entre les guillemets, puis exécutez-la. Elle tire **vos** données : n'y changez rien d'autre, et ne modifiez pas le tableau obtenu.
# 2. À chaque question, remplacez `...` par votre calcul, sur autant de lignes qu'il faut. Laissez la dernière ligne : elle enregistre la réponse, sans dire si elle est juste.
# 3. Donnez les nombres **sans les arrondir**, et les variables dans une liste, vide (`[]`) s'il n'y en a aucune. Tous les modèles ont une constante. Une question vaut tous ses points ou zéro, sauf si elle est rédigée.
# 4. Pour finir, redémarrez le noyau, exécutez toutes les cellules, **enregistrez**, et rendez ce fichier avec ses sorties.

# %%
import numpy as np
import pandas as pd

import varsel_teach as vt

devoir = vt.assignment("examen_blanc", student="...")


# Le tirage de vos données : inutile de le lire pour répondre.
def draw_depots(seed, n=120):
    draw = np.random.RandomState(seed)  # mêmes tirages dans toutes les versions de numpy
    names = [
        "distance",
        "arrets",
        "bouchons",
        "poids",
        "remplissage",
        "interim",
        "absences",
        "flotte",
    ]
    shared = draw.normal(size=(n, 3))[:, [0, 0, 0, 1, 1, 2, 2, 2]]
    link = draw.uniform(0.65, 0.92, 8)
    z = link * shared + np.sqrt(1 - link**2) * draw.normal(size=(n, 8))
    spread = np.array([0.2, 0.15, 0.25, 0.2, 0.08, 0.25, 0.25, 0.2])
    x = [110, 80, 35, 4, 68, 15, 6, 5] * np.exp(z * spread)
    delay = 46 + z @ draw.permutation([3, 2.2, 1.5, 1, 0.6, 0, 0, 0]) + draw.normal(0, 4, n)
    parcels = draw.randint(10, 60, n)
    rate = 0.4 * np.exp(z @ draw.permutation([0.3, 0.2, 0.1, 0, 0, 0, 0, 0]))
    table = pd.DataFrame(np.column_stack([delay, x]).round(1), columns=["delai", *names])
    table["reclamations"] = draw.poisson(parcels * rate * draw.gamma(8, 1 / 8, n))
    table["colis"] = parcels
    table.attrs["label"] = "Données simulées."
    return table


depots = devoir.use(draw_depots(devoir.seed))
delays = depots.drop(columns=["reclamations", "colis"])
claims = depots.drop(columns="delai")

# %% tags=["illustration"]
depots.head()

# %% [markdown]
# ## A. Choisir un modèle linéaire (6 points, 35 minutes)
#
# On explique `delai` par les huit variables de `delays`.
#
# **Question 1 (1 point).** Dans le modèle complet, quelle variable a le plus grand VIF ? Donnez son nom.

# %%
# <solution>
full = vt.lm("delai ~ .", delays)
inflations = vt.vif(full)
most_inflated = inflations.idxmax()
# </solution>
devoir.choice("1", most_inflated, points=1, options=list(delays.columns[1:]))

# %% tags=["solution"]
devoir.mistake("1", inflations.idxmin(), "C'est la variable la moins liée aux autres.")

# %% [markdown]
# **Question 2 (2 points).** Pour le modèle `delai ~ distance + interim`, donnez dans une liste, dans cet ordre : le $R^2$ ajusté, l'estimation de $\sigma^2$ par maximum de vraisemblance, et l'AIC sur l'échelle de `step`.

# %%
# <solution>
small = vt.lm("delai ~ distance + interim", delays)
summary = [small.rsquared_adj, small.ssr / 120, vt.extract_aic(small)]
# </solution>
devoir.numbers("2", summary, points=2)

# %% tags=["solution"]
devoir.mistake(
    "2", [small.rsquared, *summary[1:]], "Le premier nombre est le R², pas le R² ajusté."
)
devoir.mistake(
    "2",
    [summary[0], small.mse_resid, summary[2]],
    "Le deuxième nombre est l'estimateur sans biais.",
)
devoir.mistake(
    "2", [*summary[:2], vt.aic(small)], "Votre AIC est celui de AIC() dans R, pas celui de step."
)
devoir.mistake(
    "2", [*summary[:2], small.aic], "Votre AIC est celui de statsmodels, pas celui de step."
)

# %% [markdown]
# **Question 3 (1 point).** Quelles sont les variables du meilleur des 256 modèles selon le BIC ?

# %%
# <solution>
search = vt.regsubsets("delai ~ .", delays)
by_bic = search.best("bic")
# </solution>
devoir.terms("3", by_bic, points=1)

# %% tags=["solution"]
devoir.mistake("3", search.best("aic"), "C'est le choix de l'AIC, qui pénalise moins.")
devoir.mistake(
    "3",
    full.pvalues < 0.05,
    "Ce sont les variables significatives du modèle complet : comparez des modèles.",
)

# %% [markdown]
# **Question 4 (2 points).** Cherchez dans les deux sens par l'AIC, **en partant de** `delai ~ distance + interim` (argument `start` de `vt.step`, une liste de variables). Donnez les mouvements dans l'ordre, sous la forme `["+ a", "- b"]`.

# %%
# <solution>
moves = vt.step("delai ~ .", delays, direction="both", start=["distance", "interim"]).moves
# </solution>
devoir.moves("4", moves, points=2)

# %% tags=["solution"]
devoir.mistake("4", vt.step("delai ~ .", delays).moves, "Vous partez du modèle nul.")
devoir.mistake(
    "4",
    [move for move in moves if move.startswith("+")],
    "Il manque les retraits : la recherche va dans les deux sens.",
)

# %% [markdown]
# ## B. Le Lasso (3 points, 20 minutes)
#
# Lancez `vt.cv_lasso` pour expliquer `delai` par les huit variables de `delays`, avec les blocs et la grille ci-dessous (`folds=folds`, `lambdas=grid`).

# %%
folds = np.arange(120) % 5
grid = np.geomspace(5, 0.02, 25)

# %% [markdown]
# **Question 5 (2 points).** Quelles variables sont retenues avec λ.1se ?

# %%
# <solution>
cv = vt.cv_lasso("delai ~ .", delays, folds=folds, lambdas=grid)
by_lasso = cv.terms("1se")
# </solution>
devoir.terms("5", by_lasso, points=2)

# %% tags=["solution"]
devoir.mistake("5", cv.terms("min"), "Ce sont les variables de λ.min, qui pénalise moins.")

# %% [markdown]
# **Question 6 (1 point).** Quelle est l'erreur quadratique moyenne de validation croisée en λ.min ?

# %%
# <solution>
cv_error = cv.cv_mean.min()
# </solution>
devoir.number("6", cv_error, points=1, tolerance=1e-3)

# %% tags=["solution"]
devoir.mistake("6", cv.lambda_min, "C'est λ.min, pas l'erreur qu'il donne.")
devoir.mistake("6", np.sqrt(cv_error), "On demande l'erreur quadratique, pas sa racine.")

# %% [markdown]
# ## C. Les réclamations (5 points, 25 minutes)
#
# Sur `claims`, ajustez une régression de Poisson de `reclamations` sur `interim`, `poids` et `arrets`, dans laquelle le nombre moyen de réclamations est **proportionnel** au nombre de colis.
#
# **Question 7 (2 points).** Par quel facteur le taux de réclamation est-il multiplié quand `interim` gagne **5 points**, tout le reste étant fixé ?

# %%
# <solution>
counts = vt.glm(
    "reclamations ~ interim + poids + arrets + offset(log(colis))", claims, family="poisson"
)
ratio = np.exp(5 * counts.params["interim"])
# </solution>
devoir.number("7", ratio, points=2, tolerance=1e-4)

# %% tags=["solution"]
no_offset = vt.glm("reclamations ~ interim + poids + arrets", claims, family="poisson")
devoir.mistake(
    "7",
    np.exp(5 * no_offset.params["interim"]),
    "Votre modèle ignore le nombre de colis : il lui faut un offset.",
)
devoir.mistake("7", np.log(ratio), "C'est l'effet sur le logarithme du taux.")
devoir.mistake("7", 5 * ratio**0.2, "Les cinq facteurs se multiplient, ils ne s'additionnent pas.")

# %% [markdown]
# **Question 8 (1 point).** Quelle est l'erreur type du coefficient d'`interim` après la correction quasi-Poisson ? Estimez la dispersion par les résidus de Pearson de ce même modèle.

# %%
# <solution>
phi = counts.pearson_chi2 / counts.df_resid
corrected = counts.bse["interim"] * np.sqrt(phi)
# </solution>
devoir.number("8", corrected, points=1, tolerance=1e-4)

# %% tags=["solution"]
devoir.mistake("8", counts.bse["interim"], "C'est l'erreur type de Poisson, sans correction.")
devoir.mistake("8", counts.bse["interim"] * phi, "φ multiplie la variance, pas l'erreur type.")

# %% [markdown]
# **Question 9 (2 points).** On veut maintenant choisir parmi les huit variables. Au vu de **votre** dispersion, que risque une sélection par l'AIC de Poisson, pourquoi, et comment y remédier ? Répondez en quatre à six lignes, entre triples guillemets (`"""…"""`).

# %%
# <solution>
risk = """La dispersion dépasse 1 : les comptages varient plus que ne le prévoit la loi de Poisson.
Les gains de déviance sont gonflés d'autant, et l'AIC garde des variables inutiles. On estime la
dispersion une seule fois, sur le modèle complet, puis on sélectionne par le QAIC : la pénalité
par coefficient devient le double de cette dispersion."""
# </solution>
devoir.text("9", risk, points=2)

# %% [markdown] tags=["solution"]
# Barème : 1 point pour la surdispersion et les variables en trop ; 1 point pour le QAIC, avec la même dispersion pour tous les candidats.

# %% [markdown]
# ## D. Après la sélection (6 points, 40 minutes)
#
# **Question 10 (1 point).** Sur les **60 premières** lignes de `delays`, faites une sélection ascendante par le BIC. Réajustez le modèle obtenu sur les **60 dernières**. Que vaut alors son $R^2$ (non ajusté) ?

# %%
# <solution>
chosen = vt.step("delai ~ .", delays.iloc[:60], direction="forward", criterion="BIC")
refitted = vt.lm(chosen.formula, delays.iloc[60:])
honest_r2 = refitted.rsquared
# </solution>
devoir.number("10", honest_r2, points=1)

# %% tags=["solution"]
devoir.mistake("10", chosen.model.rsquared, "C'est le R² des lignes qui ont servi à choisir.")
devoir.mistake("10", refitted.rsquared_adj, "C'est le R² ajusté.")

# %% [markdown]
# **Question 11 (3 points).** Une procédure retient **la** colonne de `x` la plus corrélée à `y`, en valeur absolue, puis ajuste la droite des moindres carrés. Écrivez `procedure_error(x, y, folds)`, qui estime **sans fuite** son erreur par validation croisée : la moyenne, sur les $n$ lignes, du carré de l'erreur commise quand le bloc de la ligne est écarté.
#
# Les arguments sont des tableaux numpy : `x` a $n$ lignes et plusieurs colonnes, `y` contient les réponses et `folds` le bloc de chaque ligne. Vous pouvez utiliser `np.corrcoef(a, b)[0, 1]`, et `np.polyfit(a, b, 1)`, qui renvoie la pente puis la constante de la droite qui prévoit `b` par `a`.


# %%
def procedure_error(x, y, folds):
    # <solution>
    errors = np.empty(len(y))
    for fold in np.unique(folds):
        test = folds == fold
        best = np.abs(np.corrcoef(y[~test], x[~test].T)[0, 1:]).argmax()
        slope, intercept = np.polyfit(x[~test, best], y[~test], 1)
        errors[test] = y[test] - (intercept + slope * x[test, best])
    return np.mean(errors**2)
    # </solution>


trials = [
    (
        np.random.RandomState(size).normal(size=(size, 40)),
        delays["delai"].to_numpy()[:size],
        np.arange(size) % blocks,
    )
    for size, blocks in [(30, 3), (48, 4), (20, 5)]
]
devoir.function("11", procedure_error, points=3, cases=trials)


# %% tags=["solution"]
def leaking_error(x, y, folds):
    best = np.abs(np.corrcoef(y, x.T)[0, 1:]).argmax()
    return procedure_error(x[:, [best]], y, folds)


devoir.mistake(
    "11",
    leaking_error,
    "Il y a une fuite : la colonne est choisie sur toutes les lignes, bloc écarté compris.",
)
devoir.mistake(
    "11",
    lambda x, y, folds: len(y) * procedure_error(x, y, folds),
    "C'est la somme des carrés : on demande leur moyenne.",
)

# %% [markdown]
# **Question 12 (2 points).** La direction lit le modèle de la question 3 et conclut : « Ses p-valeurs sont petites : ces variables sont donc les causes des retards, et les autres ne jouent aucun rôle. » Donnez trois raisons distinctes d'en douter, et une vérification à faire. Répondez en six à dix lignes, entre triples guillemets.

# %%
# <solution>
reply = """Les p-valeurs sont calculées sur les données qui ont servi à choisir : elles sont trop
petites. Une variable écartée peut agir faiblement, ou être remplacée par une variable corrélée.
Enfin, ces données sont observées, sans expérience : bien prévoir ne prouve aucune cause. Je
calculerais les fréquences de sélection par bootstrap, et je testerais le modèle sur des agences
qui n'ont pas servi à le choisir."""
# </solution>
devoir.text("12", reply, points=2)

# %% [markdown] tags=["solution"]
# Barème : 0,5 point par raison (p-valeurs après sélection, variables corrélées ou effets faibles, causalité) ; 0,5 pour la vérification.
