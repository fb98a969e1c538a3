# %% [markdown]
# # Devoir 3 · Les tiques en forêt
#
# **Lasso et régression de Poisson** (leçons 8 à 10). Noté sur 20.
#
# Pour compter les tiques, on traîne un drap sur le sol le long d'un parcours. Une agence de santé a fait 40 parcours, de longueurs inégales, dans chacune de six forêts. Elle veut prévoir le risque dans des forêts **qu'elle n'a pas visitées**. Vos données sont **simulées**.
#
# | Colonne | Signification |
# |:--|:--|
# | `tiques` | la réponse : nombre de tiques récoltées |
# | `longueur` | longueur du parcours, en m |
# | `foret` | la forêt, de F1 à F6 |
# | `humidite` | humidité de l'air au sol, en % |
# | `litiere` | épaisseur de feuilles mortes, en cm |
# | `canopee`, `fougeres` | couverture par les arbres et par les fougères, en % |
# | `chevreuils`, `rongeurs` | indices d'abondance |
# | `lisiere` | distance à la lisière, en m |
# | `altitude` | en m |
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

devoir = vt.assignment("devoir3", student="...")


# Le tirage de vos données : inutile de le lire pour répondre.
def draw_walks(seed, n=240):
    draw = np.random.RandomState(seed)  # mêmes tirages dans toutes les versions de numpy
    names = [
        "humidite",
        "litiere",
        "canopee",
        "fougeres",
        "chevreuils",
        "rongeurs",
        "lisiere",
        "altitude",
    ]
    forest = np.arange(n) // 40
    shared = draw.normal(size=(n, 3))[:, [0, 0, 0, 0, 1, 1, 1, 2]]
    z = 0.7 * shared + 0.7 * draw.normal(size=(n, 8))
    z[:, 7] = 0.3 * z[:, 7] + draw.normal(size=6)[forest]
    spread = np.array([0.07, 0.3, 0.1, 0.25, 0.3, 0.3, -0.3, -0.2])
    x = [68, 4, 58, 22, 6, 12, 150, 400] * np.exp(z * spread)
    effects = draw.permutation([0.4, 0.3, 0.2, 0.12, 0, 0, 0, 0])
    length = 10 * draw.randint(4, 21, n)
    rate = 0.04 * np.exp(z @ effects + draw.normal(0, 0.15, 6)[forest]) * draw.gamma(5, 0.2, n)
    table = pd.DataFrame(x.round(1), columns=names)
    table.insert(0, "tiques", draw.poisson(length * rate))
    table.insert(1, "longueur", length)
    table.insert(2, "foret", [f"F{number + 1}" for number in forest])
    table.attrs["label"] = "Données simulées."
    return table


walks = devoir.use(draw_walks(devoir.seed))

# %% tags=["illustration"]
walks.head()

# %% [markdown]
# ## Pénaliser un modèle linéaire
#
# L'hygromètre est fragile : peut-on prévoir `humidite` par `litiere`, `canopee` et `fougeres` ? Comme à la leçon 8, on centre la réponse, et l'on centre et réduit les trois variables, avec l'écart type qui divise par $n$ (`ddof=0`).
#
# **Question 1 (2 points).** Donnez les trois coefficients ridge des variables **réduites**, dans l'ordre ci-dessus, pour $\lambda = 0{,}5$. Ils minimisent $\frac{SCR}{2n} + \frac{\lambda}{2} \sum_j \alpha_j^2$.

# %%
# <solution>
x = walks[["litiere", "canopee", "fougeres"]].to_numpy()
z = (x - x.mean(axis=0)) / x.std(axis=0)
gram, products = z.T @ z / 240, z.T @ walks["humidite"].to_numpy() / 240
ridge = np.linalg.solve(gram + 0.5 * np.eye(3), products)
# </solution>
devoir.numbers("1", ridge, points=2, labels=["litiere", "canopee", "fougeres"])

# %% tags=["solution"]
devoir.mistake(
    "1",
    np.linalg.solve(gram + 0.5 / 240 * np.eye(3), products),
    "Il manque les divisions par n : votre pénalité est n fois trop faible.",
)
devoir.mistake("1", np.linalg.solve(gram + 0.5, products), "λ ne s'ajoute qu'à la diagonale.")
devoir.mistake("1", ridge / x.std(axis=0), "Ce sont les coefficients dans les unités d'origine.")
shrink = np.sqrt(239 / 240)
devoir.mistake(
    "1",
    np.linalg.solve(gram * shrink**2 + 0.5 * np.eye(3), products * shrink),
    "L'écart type de pandas divise par n − 1 : précisez ddof=0.",
)

# %% [markdown]
# **Question 2 (1 point).** Sur ces mêmes variables réduites, le Lasso minimise $\frac{SCR}{2n} + \lambda \sum_j \lvert\alpha_j\rvert$. Quel est le plus petit $\lambda$ qui annule les trois coefficients ?

# %%
# <solution>
lambda_max = np.abs(products).max()
# </solution>
devoir.number("2", lambda_max, points=1)

# %% tags=["solution"]
devoir.mistake("2", lambda_max * 240, "Il manque la division par n.")
devoir.mistake(
    "2",
    lambda_max / walks["humidite"].std(ddof=0),
    "C'est une corrélation : la réponse doit être centrée, pas réduite.",
)

# %% [markdown]
# ## Modéliser les comptages
#
# Le **modèle des écologues** est une régression de Poisson de `tiques` sur `humidite`, `chevreuils` et `lisiere`, dans laquelle le nombre moyen de tiques est **proportionnel** à la longueur du parcours.
#
# **Question 3 (2 points).** Ajustez-le sur les 240 parcours. Par quel facteur le nombre moyen de tiques est-il multiplié quand `humidite` gagne **10 points**, tout le reste étant fixé ?

# %%
# <solution>
expert = "tiques ~ humidite + chevreuils + lisiere + offset(log(longueur))"
model = vt.glm(expert, walks, family="poisson")
ratio = np.exp(10 * model.params["humidite"])
# </solution>
devoir.number("3", ratio, points=2, tolerance=1e-4)

# %% tags=["solution"]
no_offset = vt.glm("tiques ~ humidite + chevreuils + lisiere", walks, family="poisson")
devoir.mistake(
    "3",
    np.exp(10 * no_offset.params["humidite"]),
    "Votre modèle ignore la longueur du parcours : il lui faut un offset.",
)
devoir.mistake("3", np.log(ratio), "C'est l'effet sur le logarithme de la moyenne.")
devoir.mistake("3", 10 * ratio**0.1, "Les dix facteurs se multiplient, ils ne s'additionnent pas.")

# %% [markdown]
# **Question 4 (1 point).** Combien de tiques ce modèle prévoit-il en moyenne sur un parcours de 150 m, avec `humidite` = 72, `chevreuils` = 7 et `lisiere` = 120 ?

# %%
# <solution>
expected = 150 * np.exp(model.params @ np.array([1, 72, 7, 120]))
# </solution>
devoir.number("4", expected, points=1, tolerance=1e-4)

# %% tags=["solution"]
devoir.mistake("4", expected / 150, "C'est le nombre de tiques par mètre.")
devoir.mistake("4", np.log(expected), "C'est le prédicteur linéaire, pas la moyenne.")

# %% [markdown]
# La suite utilise la formule complète `scope`, à huit variables.

# %%
scope = (
    "tiques ~ humidite + litiere + canopee + fougeres + chevreuils + rongeurs + lisiere + altitude"
    " + offset(log(longueur))"
)

# %% [markdown]
# **Question 5 (2 points).** Estimez la dispersion $\varphi$ du modèle de Poisson complet, à partir de ses résidus de Pearson.

# %%
# <solution>
full = vt.glm(scope, walks, family="poisson")
phi = full.pearson_chi2 / full.df_resid
# </solution>
devoir.number("5", phi, points=2, tolerance=1e-4)

# %% tags=["solution"]
devoir.mistake(
    "5", full.pearson_chi2 / 240, "Divisez par les degrés de liberté résiduels, pas par n."
)
devoir.mistake("5", np.sqrt(phi), "C'est le facteur des erreurs types : φ multiplie la variance.")
devoir.mistake(
    "5",
    walks["tiques"].var() / walks["tiques"].mean(),
    "Ce rapport compte aussi la variation que le modèle explique.",
)

# %% [markdown]
# **Question 6 (2 points).** Quelles variables une sélection **descendante** par le **QAIC** garde-t-elle, avec cette dispersion ?

# %%
# <solution>
by_qaic = vt.step(scope, walks, direction="backward", family="poisson", k=2 * phi).terms
# </solution>
devoir.terms("6", by_qaic, points=2)

# %% tags=["solution"]
devoir.mistake(
    "6",
    vt.step(scope, walks, direction="backward", family="poisson").terms,
    "C'est le choix de l'AIC, qui ignore la surdispersion.",
)

# %% [markdown]
# ## Prévoir dans une nouvelle forêt
#
# Lancez `vt.cv_lasso` sur les 240 parcours, avec la formule `scope`, la loi de Poisson, **un bloc par forêt** et la grille ci-dessous (`lambdas=grid`).

# %%
grid = np.geomspace(4, 0.02, 20)

# %% [markdown]
# **Question 7 (2 points).** Donnez la liste `[λ.min, λ.1se]`.

# %%
# <solution>
cv = vt.cv_lasso(scope, walks, family="poisson", folds="foret", lambdas=grid)
lambdas = [cv.lambda_min, cv.lambda_1se]
# </solution>
devoir.numbers("7", lambdas, points=2)

# %% tags=["solution"]
by_rows = vt.cv_lasso(scope, walks, family="poisson", lambdas=grid)
devoir.mistake(
    "7",
    [by_rows.lambda_min, by_rows.lambda_1se],
    "Vos blocs sont tirés au hasard : ils doivent être les forêts.",
)
devoir.mistake("7", lambdas[::-1], "L'ordre est inversé : λ.1se est le plus grand des deux.")
devoir.mistake("7", np.log(lambdas), "Ce sont les logarithmes des deux λ.")

# %% [markdown]
# **Question 8 (1 point).** Quelles variables ce Lasso retient-il avec λ.1se ?

# %%
# <solution>
by_lasso = cv.terms("1se")
# </solution>
devoir.terms("8", by_lasso, points=1)

# %% tags=["solution"]
devoir.mistake("8", cv.terms("min"), "Ce sont les variables de λ.min, qui pénalise moins.")

# %% [markdown]
# **Question 9 (3 points).** Écrivez `weighted_deviance(y, mu, groups)`, la déviance de Poisson pondérée de la leçon 10 :
#
# $$D_w = \frac{n}{K} \sum_{k=1}^K \frac{D_k}{n_k},$$
#
# où $D_k$ est la déviance des $n_k$ lignes du groupe $k$. Les arguments sont trois tableaux numpy de longueur $n$ : les comptages, **parfois nuls**, les moyennes prévues, et le groupe de chaque ligne.


# %%
def weighted_deviance(y, mu, groups):
    # <solution>
    deviances = 2 * (y * np.log(np.where(y > 0, y, 1) / mu) - (y - mu))
    return len(y) * np.mean([deviances[groups == group].mean() for group in np.unique(groups)])
    # </solution>


trials = [
    (
        np.append(0, walks["tiques"].to_numpy()[1:size]),
        walks["longueur"].to_numpy()[:size] / 20,
        walks["foret"].to_numpy()[:size],
    )
    for size in (50, 95, 210)
]
devoir.function("9", weighted_deviance, points=3, cases=trials)

# %% tags=["solution"]
devoir.mistake(
    "9",
    lambda y, mu, groups: weighted_deviance(y, mu, 0 * y),
    "C'est la déviance ordinaire : ici, chaque groupe doit peser autant.",
)
devoir.mistake(
    "9", lambda *case: weighted_deviance(*case) / 2, "Il manque le facteur 2 de la déviance."
)
devoir.mistake(
    "9", lambda y, *rest: weighted_deviance(y, *rest) / len(y), "Il manque le facteur n."
)

# %% [markdown]
# **Question 10 (2 points).** Réajustez le modèle des écologues **sans la forêt F6**, puis prévoyez les 40 parcours de F6. Quelle est la déviance de Poisson de ces 40 prévisions (leur somme, sans pondération ni troncature) ?

# %%
# <solution>
test = walks[walks["foret"] == "F6"]
mu = vt.glm(expert, walks[walks["foret"] != "F6"], family="poisson").predict(test).to_numpy()
held_out = weighted_deviance(test["tiques"].to_numpy(), mu, np.zeros(40))
# </solution>
devoir.number("10", held_out, points=2, tolerance=1e-4)

# %% tags=["solution"]
devoir.mistake("10", held_out / 40, "C'est la déviance moyenne : on demande la somme.")
devoir.mistake(
    "10", np.sum(model.resid_deviance[200:] ** 2), "Votre modèle a vu F6 pendant son ajustement."
)

# %% [markdown]
# **Question 11 (2 points).** L'agence veut annoncer, comme erreur attendue dans une nouvelle forêt, le minimum de la courbe de validation croisée de la question 7. Pourquoi les blocs sont-ils des forêts entières ? Pourquoi ce minimum reste-t-il optimiste, et que proposez-vous ? Répondez en cinq à huit lignes, entre triples guillemets (`"""…"""`).

# %%
# <solution>
reply = """Les parcours d'une même forêt se ressemblent : avec des blocs tirés au hasard, on
mesurerait l'erreur dans une forêt déjà connue. Le minimum reste optimiste, car les mêmes blocs
ont servi à choisir λ. Il faut deux boucles : écarter une forêt, choisir λ par validation croisée
sur les cinq autres, prévoir la forêt écartée, et recommencer. On compare ensuite ce score à ceux
du modèle des écologues et du modèle sans variable."""
# </solution>
devoir.text("11", reply, points=2)

# %% [markdown] tags=["solution"]
# Barème : 0,5 point pour la ressemblance des parcours d'une forêt ; 0,5 pour le choix de λ sur les mêmes blocs ; 1 pour la double validation croisée.
