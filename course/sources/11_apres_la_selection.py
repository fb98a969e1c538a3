# %% [markdown] tags=["slide"]
# # Leçon 11 · Après la sélection
#
# **Objectifs.** À la fin de cette leçon, vous saurez :
#
# - expliquer pourquoi la sélection fausse p-valeurs et intervalles ;
# - réparer un test en partageant l'échantillon ;
# - placer la sélection à l'intérieur d'une validation croisée ;
# - mesurer la stabilité d'une sélection ;
# - comparer des méthodes par simulation.

# %% [markdown]
# **Prérequis :** le test de Student (leçon 2), l'AIC et le BIC (leçon 5), `vt.step` (leçon 6), le Lasso et la validation croisée (leçon 8). La section 4 prolonge la leçon 10, mais peut se lire sans elle. **Durée :** 90 minutes.

# %%
import numpy as np
import pandas as pd
from scipy import stats

import varsel_teach as vt
from varsel_teach.widgets.simulation_lab import SimulationLab

# %% [markdown] tags=["slide"]
# ## 1. Une belle découverte
#
# Une étude (simulée) : 100 patients, une réponse `y`, 50 marqueurs. **Lesquels agissent sur `y` ?**
#
# Une recette courante :
#
# 1. ajuster le modèle complet ;
# 2. garder les marqueurs prometteurs, de p-valeur inférieure à 25 % ;
# 3. réajuster, et publier ceux qui sont significatifs à 5 %.

# %% [markdown]
# La cellule repliée ci-dessous fabrique les données. Exécutez-la **sans l'ouvrir** : comme dans une vraie étude, vous ne connaissez pas la vérité.

# %% tags=["folded"]
# Les données de l'étude : n'ouvrez cette cellule qu'après l'exercice 11.1.
study = vt.simulate(n=100, p=50, coef=[], seed=6)

# %%
full = vt.lm("y ~ .", study)
p_values = full.pvalues.drop("Intercept")
promising = list(p_values.index[p_values < 0.25])
print(f"{len(promising)} marqueurs prometteurs :", ", ".join(promising))

# %% [markdown]
# `p_values < 0.25` donne un booléen par marqueur, et `p_values.index[...]` garde les noms de ceux qui valent `True`. Les deux premières étapes sont faites ; la troisième vous revient.
#
# ### Exercice 11.1 · Votre découverte
#
# Ajustez le modèle qui ne contient que les marqueurs de `promising`, et affichez-le. Donnez la liste de ceux qui y sont significatifs à 5 %. Avant de lire la suite, écrivez en une phrase la conclusion de votre article.

# %%
# <solution>
reduced = vt.lm("y ~ " + " + ".join(promising), study)
new_p_values = reduced.pvalues.drop("Intercept")
discoveries = list(new_p_values.index[new_p_values < 0.05])
# </solution>
vt.exercise("11.1").check(discoveries)

# %% [markdown] tags=["solution"]
# Huit marqueurs sont significatifs, et le test global de Fisher l'est très nettement. Chaque calcul est juste. Lisez pourtant la suite avant d'envoyer l'article.

# %% [markdown] tags=["slide"]
# ### De quoi écrire un article
#
# Après le tri, huit marqueurs sont significatifs, et le test global est sans appel. **Publieriez-vous ?**

# %% tags=["fragment", "output-only", "folded"]
# Le bilan des deux modèles.
full = vt.lm("y ~ .", study)
screened = [term for term in full.terms if full.pvalues[term] < 0.25]
fits = {"Modèle complet": full, "Après le tri": vt.lm("y ~ " + " + ".join(screened), study)}
pd.DataFrame(
    [
        (len(fit.terms), (fit.pvalues[fit.terms] < 0.05).sum(), fit.rsquared, f"{fit.f_pvalue:.5f}")
        for fit in fits.values()
    ],
    index=list(fits),
    columns=["Marqueurs", "Significatifs à 5 %", "R²", "p-valeur du test global"],
).round(2).rename_axis(columns="Données simulées")

# %% [markdown] tags=["slide"]
# ### Il n'y avait rien à trouver
#
# Dans cette simulation, `y` a été tirée **indépendamment** des 50 marqueurs. Toutes vos découvertes sont des **faux positifs** : des variables inutiles déclarées utiles.

# %% [markdown]
# Le modèle complet disait vrai : son test global ne voit rien, et trois marqueurs significatifs sur 50, c'est à peu près ce que le hasard produit au seuil de 5 %. Après le tri, les mêmes données donnent huit marqueurs significatifs et un test global écrasant. C'est le **paradoxe de Freedman** (1983), que la leçon 7 avait laissé entrevoir avec `vt.step`.
#
# Avons-nous joué de malchance ? Pour le savoir, refaisons l'étude 1000 fois. Comme statsmodels serait lent, reprenons en numpy les formules des leçons 1 et 2 : $\hat\theta = (X^\top X)^{-1} X^\top Y$, et les erreurs types sont les racines de la diagonale de $\hat\sigma^2 (X^\top X)^{-1}$. La fonction renvoie les pentes, leurs erreurs types et les degrés de liberté ; `[1:]` écarte la constante.


# %%
def least_squares(X, y):
    X = np.column_stack([np.ones(len(y)), X])
    inverse = np.linalg.inv(X.T @ X)
    coef = inverse @ X.T @ y
    df = len(y) - len(coef)
    variance = np.sum((y - X @ coef) ** 2) / df
    return coef[1:], np.sqrt(variance * np.diag(inverse))[1:], df


def student_p_values(X, y):
    coef, std_error, df = least_squares(X, y)
    return 2 * stats.t.sf(np.abs(coef / std_error), df)


# %% [markdown]
# Dans le tableau numpy `values`, la colonne 0 est la réponse. `X[:, first < 0.25]` garde toutes les lignes, et les seules colonnes prometteuses. `extend` ajoute plusieurs éléments à une liste.

# %% tags=["slide"]
before, after = [], []  # données simulées
for seed in range(1000):
    values = vt.simulate(n=100, p=50, coef=[], seed=seed).to_numpy()
    y, X = values[:, 0], values[:, 1:]
    first = student_p_values(X, y)
    before.extend(first)
    after.extend(student_p_values(X[:, first < 0.25], y))
for name, tests in [("Avant", before), ("Après", after)]:
    share = np.mean(np.array(tests) < 0.05)
    print(f"{name} le tri : {100 * share:.1f} % de tests significatifs")

# %% tags=["slide", "output-only", "folded"]
figure, axes = vt.figure(
    1, 2, sharey=True, notes="Données simulées : 1000 études de bruit pur. En orange : sous 5 %."
)
titles = ["Modèle complet", "Modèle réajusté après le tri"]
for panel, tests, name in zip(axes, [before, after], titles, strict=True):
    weights = np.full(len(tests), 100 / len(tests))
    bars = panel.hist(tests, bins=np.linspace(0, 1, 21), weights=weights, edgecolor="white")[2]
    bars[0].set_facecolor("#d55e00")
    panel.axhline(5, color="grey", linestyle="--")
    panel.set(title=name, xlabel="p-valeur")
axes[0].set_ylabel("Part des tests (%)")
figure

# %% [markdown]
# À gauche, la p-valeur d'une variable inutile est **uniforme** entre 0 et 1 : c'est exactement ce qui fait qu'un test à 5 % se trompe 5 fois sur 100. À droite, elle ne l'est plus du tout, et le même test se trompe dans 44,9 % des cas. Notre étude était un peu plus spectaculaire que la moyenne, mais ce n'était pas un accident.

# %% [markdown] tags=["slide"]
# ### Les données ont servi deux fois
#
# Pour une variable inutile, le test promet
#
# $$P(\text{p-valeur} < 0{,}05) = 0{,}05.$$

# %% [markdown] tags=["fragment"]
# Mais nous ne lisons que les tests des variables retenues. Ce qui compte est donc
#
# $$P(\text{p-valeur} < 0{,}05 \mid \text{variable retenue}),$$
#
# bien plus grande : la variable a été retenue **parce que** sa p-valeur était petite.

# %% [markdown]
# C'est tirer sur un mur, puis dessiner la cible autour des impacts. Un second effet aggrave le premier : les variables retenues sont celles qui épousent le mieux le bruit, donc $\hat\sigma^2$ est trop petit, et les erreurs types avec lui. Le logiciel ne peut pas vous prévenir, puisqu'il ne voit que la dernière formule. Et le tri à 25 % n'a rien de spécial : `step`, la recherche exhaustive, le Lasso suivi d'un réajustement ou un coup d'œil aux graphiques utilisent tous `y` pour choisir.

# %% [markdown] tags=["slide"]
# ## 2. Des intervalles qui ne couvrent plus
#
# La **couverture** d'un intervalle de confiance est la probabilité qu'il contienne la vraie valeur. Elle devrait être de 95 %.
#
# Simulons un effet fort, un effet faible et 18 variables inutiles :
#
# $$Y_i = x_{1,i} + 0{,}15\, x_{2,i} + E_i, \qquad n = 100.$$

# %% [markdown]
# L'intervalle habituel est $\hat\alpha_j \pm t \times \text{erreur type}$, où $t$ est le quantile de Student qui laisse 2,5 % à sa droite, `stats.t.isf(0.025, df)`. La fonction suivante le calcule pour chaque variable d'un modèle, et le compare à la vérité. Nos variables étant indépendantes, la vraie valeur d'un coefficient est la même dans tous les modèles.

# %%
truth = {"x1": 1, "x2": 0.15}  # truth.get(nom, 0) vaut 0 pour les autres variables


def intervals(data, terms):
    columns = [data.columns.get_loc(term) for term in terms]  # leurs numéros
    values = data.to_numpy()
    coef, std_error, df = least_squares(values[:, columns], values[:, 0])
    margins = stats.t.isf(0.025, df) * std_error
    return [
        (term, estimate, margin, abs(estimate - truth.get(term, 0)) <= margin)
        for term, estimate, margin in zip(terms, coef, margins, strict=True)
    ]


# %% [markdown]
# Dans chacune de 1000 études, calculons les intervalles du modèle complet, fixé d'avance, puis ceux du modèle choisi par le BIC. Chaque tableau a une ligne par intervalle : l'estimation, la demi-largeur (`margin`), et `covers`, vrai s'il contient la vraie valeur.

# %%
studies = [vt.simulate(100, 20, coef=[1, 0.15], seed=seed) for seed in range(1000)]
names = list(studies[0].columns.drop("y"))
fixed, selected = [], []
for data in studies:
    fixed.extend(intervals(data, names))
    selected.extend(intervals(data, vt.step("y ~ .", data, criterion="BIC").terms))

headers = ["term", "estimate", "margin", "covers"]
fixed, selected = pd.DataFrame(fixed, columns=headers), pd.DataFrame(selected, columns=headers)
selected.head().round(3).rename_axis(columns="Données simulées")

# %% [markdown]
# La moyenne d'une colonne de booléens est une proportion. Calculons celle de `covers` par sorte de variable : `map` traduit chaque nom, et `groupby` joue le rôle de `tapply` en R.


# %% tags=["slide", "output-only"]
def coverage(table):
    kinds = table["term"].map({"x1": "Effet fort", "x2": "Effet faible"}).fillna("Effet nul")
    shares = table["covers"].groupby(kinds).mean()
    return (100 * shares[["Effet fort", "Effet faible", "Effet nul"]]).round(1)


coverages = pd.DataFrame({"Modèle complet": coverage(fixed), "Après le BIC": coverage(selected)})
coverages.rename_axis(index=None, columns="Couverture simulée (%)")

# %% [markdown]
# Dans le modèle complet, la promesse est tenue, aux fluctuations de simulation près. Après sélection, on ne compte que les études où la variable est retenue, et tout dépend de son effet. L'effet fort est toujours retenu : la sélection ne le filtre pas, et son intervalle souffre peu. Pour l'effet faible, la couverture tombe à 88,2 %. Pour une variable inutile, elle est **nulle**. Le BIC est ici plus sévère qu'un test à 5 % (leçon 6) : il ne retient une variable que si son intervalle exclut zéro. Or zéro est la vraie valeur !
#
# Regardons de près l'effet faible.

# %% tags=["slide", "output-only", "folded"]
figure, axes = vt.figure(
    1, 2, sharey=True, notes="Données simulées. En orange : l'intervalle manque la vraie valeur."
)
titles = ["Modèle complet : 60 études", "Après le BIC : 60 études où x2 est retenue"]
for panel, table, name in zip(axes, [fixed, selected], titles, strict=True):
    shown = table[table["term"] == "x2"].head(60).sort_values("estimate")
    colours = np.where(shown["covers"], "#2f7fd0", "#d55e00")
    low, high = shown["estimate"] - shown["margin"], shown["estimate"] + shown["margin"]
    panel.vlines(range(60), low, high, colors=colours, linewidth=1.2)
    panel.scatter(range(60), shown["estimate"], c=colours, s=9)
    panel.axhline(0, color="grey", linewidth=0.8)
    panel.axhline(truth["x2"], color="black", linestyle="--", label="vraie valeur")
    panel.set(title=name, xticks=[], xlabel="Études, par estimation croissante")
axes[0].set_ylabel("Coefficient de x2")
axes[0].legend(loc="upper left")
figure

# %% [markdown]
# À gauche, les estimations se répartissent autour de la vraie valeur. À droite, il ne reste que les études où le hasard a **gonflé** l'effet : dans les autres, `x2` n'a pas été retenue. Beaucoup d'intervalles contiennent encore la vraie valeur, mais tous sont centrés **au-dessus**.

# %% [markdown] tags=["fragment"]
# C'est la **malédiction du vainqueur** : un effet tout juste détecté est en général surestimé, et déçoit quand on refait l'expérience.

# %% [markdown]
# ### Exercice 11.2 · La malédiction du vainqueur
#
# À partir du tableau `selected`, calculez l'estimation moyenne du coefficient de `x2` dans les études où le BIC la retient. Par quel facteur la vraie valeur est-elle multipliée ? Donnez ce facteur.

# %%
# <solution>
estimates = selected.loc[selected["term"] == "x2", "estimate"]
inflation = estimates.mean() / truth["x2"]
# </solution>
vt.exercise("11.2").check(inflation)

# %% [markdown] tags=["solution"]
# L'effet publié est presque le double de l'effet réel. L'estimateur des moindres carrés est sans biais sur **toutes** les études, pas sur celles que l'on a triées d'après son résultat.

# %% [markdown] tags=["slide"]
# ## 3. Réparer : partager l'échantillon
#
# > 1. Couper les lignes en deux moitiés, **au hasard**.
# > 2. Sur la première, choisir le modèle, par n'importe quelle méthode.
# > 3. Sur la seconde, **réajuster** ce modèle, et lire tests et intervalles.
#
# Pour la seconde moitié, le modèle est fixé d'avance : la théorie habituelle s'applique.

# %% [markdown]
# Tout tient à l'indépendance des deux moitiés. La sélection ne dépend que de la première, et la p-valeur d'un modèle donné que de la seconde ; pour une variable sans effet dans ce modèle, on retrouve donc
#
# $$P(\text{p-valeur} < 0{,}05 \mid \text{variable retenue}) = 0{,}05.$$
#
# Nos lignes simulées sont déjà dans un ordre aléatoire : prenons les 50 premières, `data.iloc[:50]`, puis les 50 dernières. Un vrai fichier est souvent trié ; mélangez-le d'abord avec `data.sample(frac=1, random_state=0)`.

# %% tags=["slide", "output-only"]
split = []
for data in studies:
    terms = vt.step("y ~ .", data.iloc[:50], criterion="BIC").terms
    split.extend(intervals(data.iloc[50:], terms))
split = pd.DataFrame(split, columns=headers)

coverages["Avec partage"] = coverage(split)
coverages.rename_axis(index=None, columns="Couverture simulée (%)")

# %% [markdown]
# La couverture revient près de 95 % pour les trois sortes de variables. Mais chaque étape ne dispose plus que de la moitié des lignes, et cela se paie.

# %% tags=["slide", "output-only"]
pd.DataFrame(
    [(table["margin"].mean(), (table["term"] == "x2").sum()) for table in (selected, split)],
    index=["Sans partage", "Avec partage"],
    columns=["Demi-largeur moyenne", "Études où x2 est retenue"],
).round(3).rename_axis(columns="1000 études simulées")

# %% [markdown] tags=["fragment"]
# Le prix de l'honnêteté : des intervalles **plus larges**, et des effets faibles **plus souvent manqués**.

# %% [markdown]
# Diviser $n$ par deux multiplie les erreurs types par $\sqrt 2$ environ, et les demi-largeurs avec elles. Le résultat dépend aussi du partage tiré : fixez-le **une fois pour toutes**, car essayer des graines jusqu'à obtenir une étoile serait encore une sélection. Enfin, avec des variables corrélées, l'intervalle porte sur le coefficient *dans le modèle retenu*, qui absorbe une part de l'effet des variables oubliées (leçon 2).
#
# ### Exercice 11.3 · Réparez votre étude
#
# Reprenez `study`. Choisissez un modèle avec `vt.step` et le **BIC** sur les 50 premières lignes, puis réajustez-le sur les 50 dernières. Quelle est la p-valeur de son test global de Fisher (attribut `f_pvalue`) ?

# %%
# <solution>
path = vt.step("y ~ .", study.iloc[:50], criterion="BIC")
honest_p_value = vt.lm(path.formula, study.iloc[50:]).f_pvalue
# </solution>
vt.exercise("11.3").check(honest_p_value)

# %% [markdown] tags=["solution"]
# Sur la première moitié, le BIC retient cinq marqueurs, avec un test global très significatif. Sur la seconde, il n'en reste rien : cette fois, vous concluez correctement que l'étude ne montre aucun effet.

# %% [markdown] tags=["slide"]
# ## 4. La validation croisée peut mentir aussi
#
# Du bruit pur encore : 50 lignes, 1000 variables. On garde les 10 plus corrélées à `y`, puis on estime l'erreur de prédiction par validation croisée.
#
# `y` est imprévisible et de variance 1 : **en moyenne, aucun modèle ne peut avoir une erreur inférieure à 1**.

# %% [markdown]
# Il nous faut deux outils. `strongest` donne les numéros des 10 colonnes les plus corrélées à `y` : `np.argsort` range les numéros par valeur croissante, comme `order` en R, et `[-10:]` prend les derniers. `held_out_errors` ajuste sur les lignes où `train` est vrai, et renvoie les erreurs quadratiques des autres ; `~` est la négation, le `!` de R.


# %%
def strongest(X, y):
    covariances = (y - y.mean()) @ X / len(y)
    return np.argsort(np.abs(covariances / X.std(axis=0)))[-10:]


def held_out_errors(X, y, train):
    X = np.column_stack([np.ones(len(y)), X])
    coef = np.linalg.lstsq(X[train], y[train], rcond=None)[0]
    return (y[~train] - X[~train] @ coef) ** 2


# %% [markdown]
# Formons cinq blocs, avec le reste de la division du numéro de ligne par 5. Les deux validations croisées ne diffèrent que par les lignes que voit `strongest`.


# %% tags=["slide"]
def two_estimates(X, y):
    folds = np.arange(len(y)) % 5
    outside, inside = [], []
    once = strongest(X, y)  # AVANT la boucle
    for fold in range(5):
        train = folds != fold
        again = strongest(X[train], y[train])  # DANS la boucle
        outside.extend(held_out_errors(X[:, once], y, train))
        inside.extend(held_out_errors(X[:, again], y, train))
    return np.mean(outside), np.mean(inside)


# %%
errors = []
for seed in range(1000):
    values = vt.simulate(50, 1000, coef=[], seed=seed).to_numpy()
    errors.append(two_estimates(values[:, 1:], values[:, 0]))
errors = pd.DataFrame(errors, columns=["Sélection avant la boucle", "Sélection dans la boucle"])
errors.mean().round(2).to_frame("Erreur annoncée (1000 études simulées)")

# %% tags=["slide", "output-only", "folded"]
figure, axes = vt.figure(size=(7.5, 3.8), notes="Données simulées : 1000 études de bruit pur.")
for name, colour in zip(errors, ["#d55e00", "#2f7fd0"], strict=True):
    axes.hist(errors[name], bins=np.arange(0, 3.3, 0.1), color=colour, alpha=0.8, label=name)
axes.axvline(1, color="black", linestyle="--", label="Erreur du meilleur modèle possible")
axes.set(xlabel="Erreur annoncée par la validation croisée", ylabel="Nombre d'études")
axes.legend()
figure

# %% [markdown]
# Placée avant la boucle, la sélection fait annoncer une erreur de 0,53 : le modèle expliquerait près de la moitié de la variance d'un bruit pur ! Les lignes de test n'ont pas servi à estimer les coefficients, mais elles ont servi à **choisir les variables**. C'est une **fuite** d'information, celle de l'exercice 10.2, en bien plus grave : il y a ici vingt fois plus de variables que de lignes. Placée dans la boucle, la sélection donne 1,40, ce qui dit la vérité : ce modèle prédit moins bien que la simple moyenne.

# %% [markdown] tags=["slide"]
# ### On valide une procédure, pas un modèle
#
# > **Tout ce qui regarde `y` doit être refait dans chaque bloc**, sur les seules lignes d'apprentissage : tri des variables, `step`, choix de $\lambda$.
#
# Les variables changent d'un bloc à l'autre ? C'est normal. Le modèle final s'obtient en appliquant la procédure à toutes les lignes.

# %% [markdown]
# C'est la raison d'être de la double validation croisée de la leçon 10 : le choix de $\lambda$ regarde `y`, il lui faut donc sa propre boucle, à l'intérieur de celle qui mesure l'erreur.
#
# ### Exercice 11.4 · Cherchez la fuite
#
# Quatre équipes annoncent une erreur de prédiction. Une seule l'a mesurée sans fuite. Laquelle ? Donnez sa lettre entre guillemets.
#
# - **A** lance `step` sur toutes les lignes, en met ensuite un tiers de côté, réajuste le modèle sur le reste et mesure l'erreur sur ce tiers.
# - **B** met un tiers des lignes de côté, ajuste quarante modèles sur le reste, et annonce la plus petite des quarante erreurs mesurées sur ce tiers.
# - **C** écarte les variables trop chères à mesurer, puis, dans chaque bloc, lance `cv_lasso` sur les lignes d'apprentissage et prédit les autres.
# - **D** écarte les variables peu corrélées à `y` dans le fichier, puis, dans chaque bloc, lance `cv_lasso` sur les lignes d'apprentissage et prédit les autres.

# %%
# <solution>
team = "C"
# </solution>
vt.exercise("11.4").check(team)

# %% [markdown] tags=["solution"]
# Le tri de l'équipe C ne regarde pas `y`. Chez A et D, les lignes de test ont participé au choix des variables ; chez B, au choix du modèle.

# %% [markdown]
# ### Exercice 11.5 · Colmatez la fuite
#
# Cette fonction doit estimer l'erreur de prédiction d'une sélection pas à pas par l'AIC. `folds` est un tableau numpy qui donne le numéro de bloc de chaque ligne.
#
# ```python
# def cv_error(data, folds):
#     formula = vt.step("y ~ .", data).formula
#     squares = []
#     for fold in np.unique(folds):
#         train, test = data[folds != fold], data[folds == fold]
#         model = vt.lm(formula, train)
#         squares.extend((test["y"] - model.predict(test)) ** 2)
#     return np.mean(squares)
# ```
#
# Elle est trop optimiste. Écrivez-en une version honnête.


# %%
def cv_error(data, folds):
    # <solution>
    squares = []
    for fold in np.unique(folds):
        train, test = data[folds != fold], data[folds == fold]
        model = vt.step("y ~ .", train).model
        squares.extend((test["y"] - model.predict(test)) ** 2)
    return np.mean(squares)
    # </solution>


vt.exercise("11.5").check(cv_error)

# %% [markdown] tags=["solution"]
# Il y a deux changements : `vt.step` entre dans la boucle, **et** il reçoit `train`. Le déplacer en lui laissant `data` referait à chaque tour la même sélection, avec la même fuite.

# %% [markdown] tags=["slide"]
# ## 5. Avec un autre échantillon, le même modèle ?
#
# Sur `immuno`, le BIC retient IL12, IL4 et IL6. Est-ce solide ?
#
# Un échantillon **bootstrap** imite une nouvelle étude : on tire $n$ lignes **avec remise** parmi les $n$. La **fréquence de sélection** d'une variable est la part de ces échantillons où elle est retenue.

# %% [markdown]
# Dans un tel tirage, certaines lignes figurent plusieurs fois, et un peu plus du tiers pas du tout. `sample` fait le tirage, et l'on y recommence **toute** la sélection.

# %% tags=["slide"]
immuno = vt.load_data("immuno")
print("Cinq tirages dans immuno (données reconstruites) :")
for seed in range(5):
    resample = immuno.sample(len(immuno), replace=True, random_state=seed)
    print(sorted(vt.step("IFNg ~ .", resample, criterion="BIC").terms))

# %% [markdown]
# Le modèle change déjà. `vt.selection_frequency` répète cette boucle et fait les comptes ; elle accepte les options de `vt.step`.

# %% tags=["slide", "output-only"]
bootstrap = vt.selection_frequency("IFNg ~ .", immuno, criterion="BIC", n_resamples=1000)
bootstrap

# %% [markdown]
# IL12 est presque toujours là (0,955), IL4 très souvent (0,861), IL6 nettement moins (0,614). Quant au modèle du BIC, il ne revient que dans 41 % des tirages, parmi 22 modèles différents. Écrire « **le** modèle est IL12 + IL4 + IL6 » serait donc trop affirmatif : publiez ces fréquences avec lui.
#
# ### Exercice 11.6 · Deux doublures
#
# IL6 et IL1 sont corrélés, et peuvent se remplacer (leçon 2). `bootstrap.selections` contient une ligne par tirage et une colonne de booléens par signal. Dans quelle proportion des tirages **au moins l'un des deux** est-il retenu ? Entre deux colonnes de booléens, « ou » s'écrit `|` et « et » s'écrit `&`.

# %%
# <solution>
kept = bootstrap.selections
either = (kept["IL6"] | kept["IL1"]).mean()
# </solution>
vt.exercise("11.6").check(either)

# %% [markdown] tags=["solution"]
# Le résultat est proche de la somme des deux fréquences : ces signaux sont rarement retenus ensemble, et se **partagent les voix**. Une fréquence moyenne peut donc cacher une information utile, portée tantôt par une variable, tantôt par sa doublure.

# %% [markdown] tags=["slide"]
# ### Stable ne veut pas dire vrai
#
# Revenons à notre étude de bruit pur.

# %% tags=["fragment", "output-only"]
noise = vt.selection_frequency("y ~ .", study, criterion="BIC", n_resamples=1000)
noise.frequencies.head(3).to_frame("Fréquence (données simulées)")

# %% [markdown] tags=["fragment"]
# Un marqueur sans aucun effet est retenu dans 65 % des tirages, plus souvent qu'IL6 ! Le bootstrap puise toujours dans les mêmes 100 lignes, et reproduit donc leurs coïncidences.

# %% [markdown]
# Une fréquence n'est ni une p-valeur, ni la probabilité que la variable soit utile. Pour obtenir une garantie, on peut limiter le nombre de variables que chaque tirage peut retenir.

# %% [markdown] tags=["slide"]
# ## 6. La sélection par stabilité
#
# > **Algorithme** (Meinshausen et Bühlmann, 2010).
# >
# > 1. Tirer la **moitié** des lignes, sans remise.
# > 2. Noter les $q$ premières variables qui entrent dans le chemin du Lasso.
# > 3. Recommencer, puis garder les variables dont la fréquence atteint un seuil $\pi > 1/2$.

# %% [markdown] tags=["fragment"]
# Sous certaines hypothèses, le nombre $V$ de faux positifs vérifie $\;E(V) \leq \dfrac{q^2}{(2\pi - 1)\,p}$.

# %% [markdown]
# Ici, $\pi$ n'est qu'un nom pour le seuil, et $p$ est le nombre de candidates. D'où vient cette borne ? Suivons une variable inutile, à travers tous les partages des lignes en deux moitiés.
#
# 1. Sur une moitié, elle est retenue avec une probabilité d'au plus $q/p$. Les deux moitiés étant indépendantes, elles la retiennent **toutes les deux** avec une probabilité d'au plus $(q/p)^2$.
# 2. Si sa fréquence atteint $\pi$, chaque moitié la manque dans au plus $1 - \pi$ des partages : toutes les deux la retiennent donc dans au moins $2\pi - 1$ des partages.
# 3. Or une quantité positive de moyenne $m$ n'atteint $a$ qu'avec une probabilité d'au plus $m/a$ : c'est l'inégalité de Markov. Avec $m \leq (q/p)^2$ et $a = 2\pi - 1$, notre variable est gardée avec une probabilité d'au plus $(q/p)^2 / (2\pi - 1)$.
# 4. Il reste à multiplier par le nombre de variables inutiles, au plus $p$.
#
# Ce raisonnement suppose que la méthode ne fait pas pire que le hasard, et que les variables inutiles sont interchangeables : c'est douteux si certaines sont très corrélées à une variable utile. Et la borne porte sur une **moyenne**, pas sur votre étude en particulier.
#
# Essayons sur 60 variables simulées, dont les quatre premières agissent, de moins en moins fort. Dans `print`, l'étoile passe un à un les éléments d'une liste.

# %% tags=["slide"]
wide = vt.simulate(100, 60, coef=[1, 0.7, 0.5, 0.3], seed=2)
stability = vt.selection_frequency("y ~ .", wide, method="stability", q=6)
print("Données simulées ; variables utiles : x1, x2, x3, x4")
print("Lasso, λ.min :", *vt.cv_lasso("y ~ .", wide).terms("min"))

# %% [markdown]
# Le Lasso trouve les quatre variables utiles, mais y mêle cinq faux positifs, sans dire lesquels. Le widget montre les fréquences de `stability`.

# %% [markdown] tags=["slide"]
# ### Prédisez, puis essayez
#
# 1. Avec $q = 6$ et $p = 60$, que vaut la borne au seuil 0,6 ? Quel seuil faut-il pour la ramener à 1 ? Calculez, puis vérifiez.
# 2. En montant le seuil, que gagne-t-on, et que risque-t-on ?
# 3. Existe-t-il un seuil qui retienne exactement les quatre variables utiles ?

# %% tags=["slide", "output-only"]
vt.explore(stability)

# %% [markdown]
# 1. La borne vaut 3 au seuil 0,6, et 1 au seuil 0,8.
# 2. On élimine des faux positifs : `x41`, retenue au seuil 0,6, disparaît. Mais on finit par perdre de vraies variables, comme `x3` au seuil 0,9.
# 3. Non : `x4`, dont l'effet est faible, est moins fréquente que `x41`. La borne limite les faux positifs ; elle ne dit **rien des oublis**.
#
# ### Exercice 11.7 · Régler la méthode
#
# Vous étudiez 2000 gènes, avec un seuil $\pi = 0{,}8$. Vous tolérez en moyenne **deux** faux positifs au plus. Quel est le plus grand entier $q$ que la borne autorise ?

# %%
# <solution>
q = int(np.sqrt(2 * (2 * 0.8 - 1) * 2000))
# </solution>
vt.exercise("11.7").check(q)

# %% [markdown] tags=["solution"]
# On résout $q^2 \leq 2\,(2\pi - 1)\,p = 2400$, et l'on arrondit **vers le bas** : avec 49, la borne dépasserait 2.

# %% [markdown] tags=["slide"]
# ## 7. Et avec beaucoup de données ?
#
# Simulons dix variables indépendantes, dont trois ont un coefficient de 0,3. Quand $n$ grandit, la sélection pas à pas finit-elle par trouver **exactement** le vrai modèle ?

# %% [markdown]
# La leçon 5 ne comparait que des modèles emboîtés, variables utiles en tête. Ici, la recherche est libre, et chaque variable inutile a sa chance. Nous comparons des ensembles (`set`), car l'ordre d'entrée n'importe pas. La cellule fait 14 000 sélections : comptez quelques secondes.

# %%
found = []
for n in (25, 50, 100, 200, 400, 800, 1600):
    for seed in range(1000):
        data = vt.simulate(n, 10, coef=[0.3, 0.3, 0.3], seed=seed)
        aic = set(vt.step("y ~ .", data, criterion="AIC").terms)
        bic = set(vt.step("y ~ .", data, criterion="BIC").terms)
        found.append((n, aic == {"x1", "x2", "x3"}, bic == {"x1", "x2", "x3"}))
success = pd.DataFrame(found, columns=["n", "AIC", "BIC"]).groupby("n").mean()
success.T.rename_axis(columns="n (données simulées)")

# %% [markdown]
# Ces proportions sont elles-mêmes des estimations. Sur $R$ simulations, une proportion $f$ a pour erreur type $\sqrt{f(1-f)/R}$ : c'est l'**erreur de simulation**. Pour la diviser par deux, il faut quatre fois plus de simulations. Les barres de la figure vont à deux erreurs types.

# %% tags=["slide", "output-only", "folded"]
figure, axes = vt.figure(notes="Données simulées : 1000 études par point, ± 2 erreurs types.")
for name, share in success.items():
    margin = 2 * np.sqrt(share * (1 - share) / 1000)
    axes.errorbar(success.index, share, margin, marker="o", capsize=3, label=name)
axes.axhline(stats.chi2.cdf(2, df=1) ** 7, color="grey", linestyle="--", label="limite de l'AIC")
axes.set(xscale="log", ylim=(0, 1), xlabel="n", ylabel="Vrai modèle trouvé (proportion)")
axes.set_xticks(success.index, success.index)
axes.minorticks_off()
axes.legend()
figure

# %% [markdown]
# Avec peu de lignes, les deux critères échouent. Puis le BIC monte vers 1, tandis que l'AIC, à l'erreur de simulation près, ne progresse plus. Son plafond se calcule.

# %% [markdown] tags=["slide"]
# ### Le plafond de l'AIC
#
# Pour $n$ grand, les variables utiles entrent toutes. Chacune des $m$ inutiles reste dehors si son gain, de loi $\chi^2(1)$, est inférieur à la pénalité $k$ (leçon 6). Si elles sont indépendantes,
#
# $$P(\text{vrai modèle}) \approx P\big(\chi^2(1) < k\big)^m.$$

# %% tags=["fragment"]
print(f"AIC, 7 variables inutiles : {stats.chi2.cdf(2, df=1) ** 7:.3f}")

# %% [markdown]
# Avec $k = 2$, ce nombre ne dépend pas de $n$ : même avec un million de lignes, l'AIC ne trouverait le vrai modèle que trois fois sur dix. Avec $k = \ln n$, il tend vers 1. L'AIC n'est pas pour autant un mauvais critère : quand $n$ est grand, ses faux positifs reçoivent des coefficients minuscules, qui ne gênent guère la prédiction.
#
# ### Exercice 11.8 · Le BIC a aussi ses limites
#
# Une étude compte 1000 lignes et 100 variables indépendantes, dont 5 ont un effet fort et les autres aucun. D'après cette formule, quelle est la probabilité que le **BIC** trouve exactement le vrai modèle ?

# %%
# <solution>
probability = stats.chi2.cdf(np.log(1000), df=1) ** 95
# </solution>
vt.exercise("11.8").check(probability)

# %% [markdown] tags=["solution"]
# Moins d'une chance sur deux. Chaque variable inutile entre moins d'une fois sur cent, mais il y en a 95. Le BIC est consistant quand $n$ grandit **à $p$ fixé** ; sa pénalité ignore le nombre de candidates.

# %% [markdown] tags=["slide"]
# ## 8. Le laboratoire
#
# Cinq méthodes reçoivent les mêmes échantillons simulés, où trois variables agissent. On les juge sur deux objectifs :
#
# - **expliquer** : trouver le vrai modèle, sans faux positif ni oubli ;
# - **prédire** : avoir une petite erreur sur de nouvelles lignes.
#
# Une méthode gagne-t-elle partout ?

# %% [markdown]
# Le *signal* est le coefficient des trois variables utiles, et $\rho$ la corrélation entre deux variables voisines. Le menu choisit la méthode que détaille le graphique.
#
# Chaque réglage lance 50 simulations, et le tableau se met à jour pendant le calcul : il est provisoire tant que son titre finit par des points de suspension. Quand deux résultats sont trop proches pour leurs marges, cliquez sur **Plus de simulations** avant de conclure : on passe à 250, puis 500, puis 1000, en quelques secondes.

# %% [markdown] tags=["slide"]
# ### Prédisez, puis essayez
#
# 1. Au départ, quelles méthodes font le plus de faux positifs ?
# 2. Poussez $n$ à 1000. Le Lasso à λ.min trouvera-t-il le vrai modèle ? Et à λ.1se ?
# 3. Prenez $n = 50$ et $\rho = 0{,}9$. Qui prédit le mieux ? Cinquante simulations suffisent-elles pour le dire ?
# 4. Revenez à $n = 100$ et $\rho = 0$, puis annulez le signal. Qui sait répondre « il n'y a rien » ?

# %% tags=["slide", "output-only"]
SimulationLab()

# %% [markdown]
# 1. Le Lasso à λ.min, puis l'AIC. Tous deux visent la prédiction, pour laquelle un faux positif coûte moins cher qu'un oubli.
# 2. À λ.min, presque jamais : pour ne pas trop rétrécir les vrais coefficients, la validation croisée choisit un petit $\lambda$, qui laisse passer du bruit. À λ.1se, presque toujours, au prix d'une erreur de prédiction un peu plus grande.
# 3. Avec 50 simulations, trois méthodes sont à égalité. Avec 500 (deux clics), le Lasso à λ.min se détache, malgré ses faux positifs. Le BIC et les tests en font bien moins, mais ils oublient des variables utiles, que leurs voisines remplacent.
# 4. Le Lasso à λ.1se, presque à chaque fois (le vrai modèle est alors le modèle vide). L'AIC trouve presque toujours quelque chose, et même le BIC se laisse prendre environ une fois sur deux.
#
# Aucune méthode ne gagne partout, et ce laboratoire ne parle que de son propre monde : linéaire, gaussien, avec trois effets égaux. Avant une vraie étude, simulez des données qui ressemblent aux vôtres, et regardez ce que votre procédure en fait.

# %% [markdown] tags=["slide"]
# ## À retenir
#
# - Après sélection, les p-valeurs sont **trop petites** et les effets faibles **gonflés**.
# - Pour tester : choisir sur une moitié, réajuster sur l'autre.
# - Pour mesurer l'erreur : refaire la sélection **dans chaque bloc**.
# - Publiez les fréquences de sélection ; stable ne veut pas dire vrai.
# - Essayez votre procédure sur du **bruit pur**.

# %% [markdown]
# ## L'équivalent en R
#
# ```r
# set.seed(1)
# immuno <- read.csv("datasets/immuno.csv")  # données reconstruites
#
# n <- nrow(immuno)
# choisir <- function(d) {
#   step(lm(IFNg ~ 1, data = d), scope = formula(lm(IFNg ~ ., data = d)),
#        k = log(nrow(d)), trace = FALSE)
# }
#
# # Partage de l'échantillon
# moitie <- sample(n, n / 2)
# confint(lm(formula(choisir(immuno[moitie, ])), data = immuno[-moitie, ]))
#
# # Sélection à l'intérieur de la validation croisée
# blocs <- sample(rep_len(1:5, n))
# ecarts <- lapply(1:5, function(b) {
#   test <- immuno[blocs == b, ]
#   test$IFNg - predict(choisir(immuno[blocs != b, ]), test)
# })
# mean(unlist(ecarts)^2)
#
# # Fréquences de sélection par bootstrap
# retenues <- replicate(200, simplify = FALSE,
#   labels(terms(choisir(immuno[sample(n, replace = TRUE), ]))))
# sort(table(unlist(retenues)) / 200, decreasing = TRUE)
# ```
#
# R et numpy ne font pas les mêmes tirages : vos nombres différeront un peu de ceux de la leçon. La sélection par stabilité se trouve dans le paquet `stabs`.
#
# > **Si vous avez le polycopié.** Il lit les tests du modèle final comme si ce modèle avait été fixé d'avance. Vous savez maintenant que ces p-valeurs ne sont qu'indicatives.
#
# ## Quiz

# %%
vt.quiz("11")
