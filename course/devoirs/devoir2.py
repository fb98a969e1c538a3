# %% [markdown]
# # Devoir 2 · La facture de chauffage
#
# **Sélection pas à pas et choix final** (leçons 6 et 7). Noté sur 20.
#
# Un bailleur a fait l'audit de 130 maisons. Il cherche un modèle court pour estimer la consommation du reste de son parc. Le test d'étanchéité et la sonde de température ont parfois échoué. Vos données sont **simulées**.
#
# | Colonne | Signification |
# |:--|:--|
# | `conso` | la réponse : consommation de chauffage, en kWh par an |
# | `surface`, `vitrage` | surfaces habitable et vitrée, en m² |
# | `plafond` | hauteur sous plafond, en m |
# | `age`, `chaudiere` | âges de la maison et de sa chaudière, en années |
# | `isolant` | épaisseur d'isolant des combles, en cm |
# | `fuites` | fuites d'air, en volumes par heure sous pression |
# | `consigne` | température intérieure, en °C |
# | `presence` | heures de présence par jour |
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

devoir = vt.assignment("devoir2", student="...")


# Le tirage de vos données : inutile de le lire pour répondre.
def draw_houses(seed, n=130):
    draw = np.random.RandomState(seed)  # mêmes tirages dans toutes les versions de numpy
    names = [
        "surface",
        "vitrage",
        "plafond",
        "age",
        "chaudiere",
        "isolant",
        "fuites",
        "consigne",
        "presence",
    ]
    signs = np.array([1, 1, 1, 1, 1, -1, 1, 1, 1])
    shared = draw.normal(size=(n, 3))[:, [0, 0, 0, 1, 1, 1, 1, 2, 2]]
    link = draw.uniform(0.6, 0.93, 9)
    z = link * shared + np.sqrt(1 - link**2) * draw.normal(size=(n, 9))
    spread = signs * [0.2, 0.25, 0.05, 0.25, 0.25, 0.3, 0.3, 0.05, 0.1]
    x = [95, 16, 2.6, 45, 10, 18, 5, 19.5, 14] * np.exp(z * spread)
    effects = draw.permutation([0.11, 0.08, 0.06, 0.04, 0.03, 0, 0, 0, 0])
    y = 12000 * np.exp(z @ effects + draw.normal(0, 0.15, n))
    table = pd.DataFrame(np.column_stack([y.round(), x.round(1)]), columns=["conso", *names])
    for name in ("fuites", "consigne"):
        table.loc[draw.permutation(n)[: draw.randint(4, 14)], name] = np.nan
    table.attrs["label"] = "Données simulées."
    return table


audit = devoir.use(draw_houses(devoir.seed))

# %% tags=["illustration"]
audit.describe().round(1)

# %% [markdown]
# ## Préparer les données
#
# **Question 1 (1 point).** Combien de maisons ont au moins une valeur manquante ?

# %%
# <solution>
incomplete = int(audit.isna().any(axis=1).sum())
# </solution>
devoir.number("1", incomplete, points=1)

# %% tags=["solution"]
devoir.mistake("1", 130 - incomplete, "C'est le nombre de maisons complètes.")
devoir.mistake(
    "1", audit.isna().sum().sum(), "Vous comptez des cases : une maison peut en avoir deux vides."
)

# %% [markdown]
# Pour que tous les modèles soient comparables, **toute la suite porte sur `houses`**, qui ne garde que les lignes complètes. La fonction `criterion` donne le même résultat que celle de la leçon 6 : le critère de pénalité `k`, sur l'échelle de `step`.

# %%
houses = audit.dropna()


def criterion(data, response, variables, k=2):
    y = data[response].to_numpy()
    x = np.column_stack([np.ones(len(y)), *(data[name].to_numpy() for name in variables)])
    rss = np.sum((y - x @ np.linalg.lstsq(x, y)[0]) ** 2)
    return len(y) * np.log(rss / len(y)) + k * x.shape[1]


# %% [markdown]
# ## Un mouvement à la fois
#
# **Question 2 (2 points).** Le modèle courant est `conso ~ surface + age`. Donnez, sur l'échelle de `step`, le **BIC** de trois de ses voisins, dans une liste et dans cet ordre : `+ isolant`, `+ consigne`, `- age`.

# %%
# <solution>
models = [["surface", "age", "isolant"], ["surface", "age", "consigne"], ["surface"]]
neighbours = [criterion(houses, "conso", model, np.log(len(houses))) for model in models]
# </solution>
devoir.numbers("2", neighbours, points=2)

# %% tags=["solution"]
n, sizes = len(houses), np.array([4, 4, 2])
devoir.mistake("2", neighbours + sizes * (2 - np.log(n)), "Ce sont les AIC : changez la pénalité.")
devoir.mistake(
    "2", neighbours + sizes * np.log(130 / n), "Dans ln n, n est le nombre de lignes complètes."
)
devoir.mistake(
    "2",
    np.array(neighbours) + n * (1 + np.log(2 * np.pi)) + np.log(n),
    "C'est l'échelle de BIC() dans R, pas celle de step.",
)

# %% [markdown]
# **Question 3 (1 point).** Quelle variable une sélection descendante par l'AIC retire-t-elle en premier du modèle complet ? Donnez son nom, ou `"aucune"` si elle s'arrête aussitôt.

# %%
# <solution>
backward = vt.step("conso ~ .", houses, direction="backward", criterion="AIC")
removed = backward.moves[0].removeprefix("- ") if backward.moves else "aucune"
# </solution>
devoir.choice("3", removed, points=1, options=[*audit.columns[1:], "aucune"])

# %% tags=["solution"]
first_table = backward.steps[0].unsorted_table
devoir.mistake(
    "3",
    first_table["value"].iloc[1:].idxmax().removeprefix("- "),
    "C'est la variable la plus utile : chaque ligne donne l'AIC du modèle sans elle.",
)

# %% [markdown]
# ## Trois recherches
#
# Les neuf variables sont candidates.
#
# **Question 4 (2 points).** Quelles variables la sélection ascendante par le **BIC** retient-elle ? Donnez-les **dans leur ordre d'entrée**.

# %%
# <solution>
entered = vt.step("conso ~ .", houses, direction="forward", criterion="BIC").terms
# </solution>
devoir.terms("4", entered, points=2, ordered=True)

# %% tags=["solution"]
devoir.mistake(
    "4",
    vt.step("conso ~ .", houses, direction="forward").terms,
    "C'est le résultat de l'AIC : le BIC s'arrête plus tôt.",
)

# %% [markdown]
# **Question 5 (2 points).** Le bailleur utilise aujourd'hui le modèle `conso ~ surface + age + consigne`. **Partez de ce modèle** (argument `start` de `vt.step`, une liste de variables), et cherchez dans les deux sens par l'AIC. Donnez les mouvements dans l'ordre, sous la forme `["+ a", "- b"]`.

# %%
# <solution>
current = ["surface", "age", "consigne"]
moves = vt.step("conso ~ .", houses, direction="both", criterion="AIC", start=current).moves
# </solution>
devoir.moves("5", moves, points=2)

# %% tags=["solution"]
devoir.mistake(
    "5", vt.step("conso ~ .", houses).moves, "Vous partez du modèle nul, pas de celui du bailleur."
)
devoir.mistake(
    "5",
    [move for move in moves if move.startswith("+")],
    "Il manque les retraits : la recherche va dans les deux sens.",
)

# %% [markdown]
# **Question 6 (2 points).** Quelles variables reste-t-il après une sélection **descendante par les p-valeurs**, avec un seuil de 1 % à l'entrée comme à la sortie ?

# %%
# <solution>
kept = vt.step("conso ~ .", houses, direction="backward", criterion="p_value", alpha_in=0.01).terms
# </solution>
devoir.terms("6", kept, points=2)

# %% tags=["solution"]
full = vt.lm("conso ~ .", houses)
devoir.mistake(
    "6",
    full.pvalues < 0.01,
    "Ce sont les variables significatives du modèle complet : il faut retirer une seule variable à la fois, puis réajuster.",
)

# %% [markdown]
# **Question 7 (3 points).** Écrivez `backward_moves(data, response, k)`, la sélection descendante de pénalité `k`. Elle part de toutes les colonnes de `data` sauf `response`, et renvoie ses retraits dans l'ordre, sous la forme `["- a", "- b"]`. Servez-vous de `criterion`, pas de `vt.step`. Il peut arriver qu'aucune variable ne sorte, ou qu'elles sortent toutes.


# %%
def backward_moves(data, response, k):
    # <solution>
    selected, moves = [name for name in data.columns if name != response], []
    to_beat = criterion(data, response, selected, k)
    while selected:
        scores = {
            name: criterion(data, response, [other for other in selected if other != name], k)
            for name in selected
        }
        best = min(scores, key=scores.get)
        if scores[best] >= to_beat:
            break
        selected.remove(best)
        moves.append(f"- {best}")
        to_beat = scores[best]
    return moves
    # </solution>


trials = [
    (houses[["conso", "surface", "vitrage", "age", "fuites", "presence"]], "conso", 4),
    (houses[["plafond", "surface", "isolant"]], "surface", 0),
    (houses[["age", "isolant", "consigne", "conso"]], "conso", 1000),
]
devoir.function("7", backward_moves, points=3, cases=trials, returns="moves")

# %% tags=["solution"]
devoir.mistake(
    "7",
    lambda *case: backward_moves(*case)[:1],
    "Votre fonction s'arrête après un retrait : il faut recommencer.",
)
devoir.mistake(
    "7",
    lambda data, response, k: backward_moves(data, response, 2),
    "Votre fonction ne transmet pas k à criterion.",
)

# %% [markdown]
# ## Trancher, vérifier, conclure
#
# **Question 8 (2 points).** Que vaut la statistique de Fisher qui compare le modèle du bailleur, `conso ~ surface + age + consigne`, au modèle complet ?

# %%
# <solution>
full = vt.lm("conso ~ .", houses)
small = vt.lm("conso ~ surface + age + consigne", houses)
fisher = ((small.ssr - full.ssr) / 6) / (full.ssr / full.df_resid)
# </solution>
devoir.number("8", fisher, points=2)

# %% tags=["solution"]
devoir.mistake("8", fisher * 6, "Divisez le gain de SCR par le nombre de coefficients testés.")
devoir.mistake("8", full.compare_f_test(small)[1], "C'est la p-valeur du test, pas sa statistique.")

# %% [markdown]
# **Question 9 (1 point).** Dans le modèle complet, quelle maison a le plus grand résidu **en valeur absolue** (observé moins ajusté, sans standardiser) ? Donnez son étiquette dans l'index de `houses`, celle qu'attend `houses.loc`.

# %%
# <solution>
worst = int(full.resid.abs().idxmax())
# </solution>
devoir.number("9", worst, points=1)

# %% tags=["solution"]
devoir.mistake(
    "9",
    full.resid.abs().argmax(),
    "C'est sa position : depuis dropna, elle diffère de son étiquette.",
)
devoir.mistake("9", full.resid.idxmax(), "Un résidu négatif est plus grand en valeur absolue.")

# %% [markdown]
# **Question 10 (2 points).** Une consommation varie plutôt en proportion. Dans le modèle `log(conso) ~ surface + age + consigne`, par quel facteur la consommation prévue est-elle multipliée quand `surface` augmente de **20 m²**, les deux autres variables restant fixées ?

# %%
# <solution>
slope = vt.lm("log(conso) ~ surface + age + consigne", houses).params["surface"]
factor = np.exp(20 * slope)
# </solution>
devoir.number("10", factor, points=2)

# %% tags=["solution"]
devoir.mistake("10", 20 * slope, "C'est la hausse du logarithme : revenez à la consommation.")
devoir.mistake(
    "10", 20 * np.exp(slope), "Les vingt facteurs se multiplient, ils ne s'additionnent pas."
)
devoir.mistake("10", 100 * (factor - 1), "On demande un facteur, pas une hausse en pourcentage.")

# %% [markdown]
# **Question 11 (2 points).** Un collègue résume la question 4 ainsi : « La sélection ascendante a trouvé le meilleur de tous les modèles, et ses petites p-valeurs prouvent que chaque variable retenue compte. » Discutez ces deux affirmations en cinq à huit lignes, entre triples guillemets (`"""…"""`). Vérifiez la première sur **vos** données.

# %%
# <solution>
reply = """La sélection ascendante n'examine qu'une partie des 512 modèles et ne revient sur aucun
choix : son optimum est local. Avec neuf variables, regsubsets donne le plus petit BIC exact, auquel
je compare mon modèle. Quant aux p-valeurs, elles sont calculées sur les données qui ont servi à
choisir les variables : elles sont trop petites, et seulement indicatives."""
# </solution>
devoir.text("11", reply, points=2)

# %% [markdown] tags=["solution"]
# Barème : 1 point pour l'optimum local, confronté à la recherche exhaustive ; 1 point pour les p-valeurs rendues optimistes par la sélection.
