# %% [markdown] tags=["slide"]
# # Leçon 0 · Prise en main
#
# **Objectifs.** À la fin de cette leçon, vous saurez :
#
# - exécuter un notebook et faire vérifier vos réponses ;
# - lire et écrire le Python dont le cours a besoin ;
# - explorer un tableau, tracer un nuage, ajuster une régression ;
# - tirer parti d'un message d'erreur.

# %% [markdown]
# **Prérequis :** un peu de R et la régression linéaire simple. Aucune connaissance de Python. **Durée :** 60 minutes.
#
# Vers 1888, la fécondité variait du simple à plus du double entre les provinces de Suisse romande. À quoi cela tenait-il ? Vous sauriez commencer l'enquête en R. À la fin de cette leçon, vous l'aurez fait en Python.

# %% [markdown] tags=["slide"]
# ## 1. Le notebook
#
# - **Maj + Entrée** exécute une cellule et passe à la suivante.
# - **Échap**, puis **B**, ajoute une cellule pour vos essais.
# - **Ctrl + S** enregistre (Cmd + S sur Mac).
# - Seule la valeur de la **dernière ligne** s'affiche ; pour les autres, utilisez `print`.
# - Python retient ce que vous avez exécuté, **dans l'ordre où vous l'avez exécuté**.

# %% [markdown]
# Un notebook alterne des cellules de texte, comme celle-ci, et des cellules de code. Le code tourne dans le **noyau**, l'équivalent de la console de R. Quand vous reprenez un notebook un autre jour, les anciens résultats sont encore affichés, mais le noyau a tout oublié. Dans ce cas, ou dès que vous êtes perdu, choisissez dans le menu *Noyau* « Redémarrer le noyau et exécuter toutes les cellules… ».
#
# Cliquez dans la cellule ci-dessous et exécutez-la. `import` joue le rôle de `library`, mais chaque fonction garde le préfixe de sa bibliothèque : après `import numpy as np`, on écrit `np.log`, et non `log`. Vous rencontrerez aussi la forme `from scipy import stats`, qui ne prend qu'un élément d'une bibliothèque. Comme dans R, `#` ouvre un commentaire.

# %%
import numpy as np  # vecteurs et matrices
import pandas as pd  # tableaux de données
import statsmodels.formula.api as smf  # modèles statistiques

import varsel_teach as vt  # les données, les outils et les exercices du cours

# %% [markdown]
# Rien ne s'affiche : tout s'est bien passé.
#
# ### Un premier calcul
#
# L'affectation s'écrit `=` et la puissance `**`.

# %% tags=["slide"]
n = 47
share = 18 / n
print(2**5)
print(f"18 provinces sur {n}, soit une proportion de {share:.3f}")

# %% [markdown]
# Le `f` devant les guillemets crée une **f-string** : ce qui est entre accolades est remplacé par sa valeur, et `:.3f` demande trois décimales.
#
# Le texte du cours écrit 0,383, à la française. Le code et ses sorties écrivent `0.383` : **dans vos réponses, utilisez le point**. Pour Python, `0,383` est un couple de deux entiers.

# %% [markdown] tags=["slide"]
# ## 2. Les exercices
#
# Remplacez les `...` par votre réponse, puis exécutez la cellule.
#
# | Verdict | Sens |
# |:--|:--|
# | ○ à faire | Les `...` sont encore là. |
# | ✗ pas encore | Lisez le message, puis réessayez. |
# | ✓ c'est juste | Passez à la suite. |
#
# **Un exercice réussi le reste.** Enregistrez le notebook pour garder aussi votre code.

# %% [markdown]
# Chaque réponse est inscrite dans votre journal, le fichier `journal.jsonl`, où la page d'accueil lit votre avancement. Vous pouvez réessayer autant de fois que vous voulez, et ajouter des lignes avant celle de la réponse. Choisissez alors des noms nouveaux : toutes les cellules partagent les mêmes variables. Donnez de préférence le calcul lui-même ; si vous recopiez un nombre, gardez au moins trois chiffres significatifs.
#
# ### Exercice 0.1 · Les trois verdicts
#
# Dans R, `3^7` calcule $3^7$. Exécutez d'abord la cellule telle quelle. Remplacez ensuite les `...` par `3^7`, exprès, et lisez le message. Donnez enfin la bonne réponse.

# %%
# <solution>
power = 3**7
# </solution>
vt.exercise("0.1").check(power)

# %% [markdown] tags=["solution"]
# En Python, `^` est une opération sur l'écriture binaire des entiers : `3^7` vaut 4, sans le moindre message d'erreur. La puissance s'écrit toujours `**`.

# %% [markdown]
# Si vous bloquez, demandez un indice. Chaque exécution de `.hint()` donne le suivant. En dernier recours, `.solution()` affiche la solution commentée : retirez le `#`, qui met la ligne en commentaire, pour l'essayer. La même cellule sert pour tout exercice, en changeant le numéro.

# %%
vt.exercise("0.1").hint()
# vt.exercise("0.1").solution()

# %% [markdown] tags=["slide"]
# ## 3. Juste assez de Python
#
# Une **liste** s'écrit entre crochets. Les indices commencent à **0**, et une tranche **exclut** sa borne de droite.

# %% tags=["fragment"]
variables = ["Agriculture", "Examination", "Education", "Catholic", "Infant.Mortality"]
print(variables[0])  # le premier
print(variables[-1])  # le dernier (R retirerait le premier)
print(variables[0:2])  # les indices 0 et 1
print(len(variables))

# %% [markdown]
# ### Exercice 0.2 · Traduire des indices
#
# Dans R, on écrirait `variables[2:4]`. Obtenez les mêmes éléments avec une tranche Python.

# %%
# <solution>
middle = variables[1:4]
# </solution>
vt.exercise("0.2").check(middle)

# %% [markdown] tags=["solution"]
# R renvoie les deuxième, troisième et quatrième éléments, dont les indices Python sont 1, 2 et 3. La borne de droite étant exclue, seule celle de gauche change.

# %% [markdown]
# ### Allonger une liste
#
# Dans ce cours, un modèle est une liste de variables, et nous passerons notre temps à en ajouter. Il y a deux façons de faire : `[*a, b]` crée une **nouvelle** liste, comme `c(a, b)`, tandis que `a.append(b)` **modifie** la liste `a`. Une fonction ainsi accrochée à un objet par un point s'appelle une **méthode**. Une autre, `join`, colle des textes comme `paste(..., collapse = " + ")`.

# %% tags=["slide"]
selected = ["Education"]
candidate = [*selected, "Catholic"]
print(selected, candidate)

selected.append("Agriculture")
print("Fertility ~ " + " + ".join(selected))

# %% [markdown]
# Après la création de `candidate`, `selected` était intacte ; après `append`, elle a changé. Attention, `b = a` ne copie pas une liste : les deux noms désignent la même. Pour une copie, écrivez `b = [*a]`.

# %% [markdown] tags=["slide"]
# ### Répéter, choisir
#
# Pas d'accolades : deux-points, puis un bloc **décalé de quatre espaces**.

# %% tags=["fragment"]
for name in variables:
    if name in selected:
        print(f"{name} est dans le modèle")

# %% [markdown]
# Les comparaisons s'écrivent comme dans R (`==`, `!=`, `<=`) et se combinent avec `and`, `or` et `not` ; un bloc `else:` peut suivre celui du `if`. Pour boucler sur des entiers, `range(3)` fournit 0, 1 et 2.
#
# ### Compréhensions et dictionnaires
#
# Une **compréhension** est une boucle en une ligne, qui fabrique une liste. Celle-ci se lit : « les `name` de `variables` qui ne sont pas dans `selected` ».

# %% tags=["slide"]
remaining = [name for name in variables if name not in selected]
remaining

# %% [markdown]
# Un **dictionnaire** associe une valeur à chaque clé, comme un vecteur nommé de R. Il s'écrit entre accolades, `{"a": 1, "b": 2}`, et se fabrique aussi par compréhension. On peut encore partir d'un dictionnaire vide, `d = {}`, et le remplir avec `d["a"] = 1`. Nous y rangerons le score de chaque variable ; en attendant d'en avoir un vrai, prenons la longueur de son nom.

# %% tags=["fragment"]
scores = {name: len(name) for name in selected}
print(scores)
print(scores["Agriculture"])
print(min(scores, key=scores.get))

# %% [markdown]
# Retenez la dernière ligne : elle donne la **clé de plus petite valeur**, comme `names(which.min(scores))`. Sans `key=`, `min` donnerait la première clé dans l'ordre alphabétique, ici `Agriculture`.

# %% [markdown] tags=["slide"]
# ### Écrire une fonction
#
# `def` la définit, et `return` est **obligatoire** pour renvoyer un résultat.


# %% tags=["fragment"]
def make_formula(response, names):
    terms = " + ".join(names)
    return f"{response} ~ {terms}"


make_formula("Fertility", selected)

# %% [markdown]
# R renverrait de lui-même la dernière valeur calculée. Sans `return`, Python renvoie `None`, c'est-à-dire rien, même si la fonction affiche quelque chose avec `print`. Les méthodes qui modifient une liste, comme `append`, renvoient elles aussi `None`.
#
# Essayez : dans une nouvelle cellule, appelez `make_formula` avec la liste `remaining`. Retirez ensuite le mot `return` de la définition, exécutez les deux cellules, et voyez ce qui change. Puis remettez-le.

# %% [markdown] tags=["slide"]
# ### Répéter tant qu'il le faut
#
# `while` répète un bloc tant que sa condition est vraie ; `break` en sort plus tôt.


# %% tags=["fragment"]
def shortest(names, count=2):
    remaining, kept = [*names], []
    while remaining:
        best = min(remaining, key=len)
        kept.append(best)
        remaining.remove(best)
        if len(kept) == count:
            break
    return kept


# %% [markdown]
# Cette fonction prend le nom le plus court (`key=len` compare les longueurs), le retire des candidats (`remove`) et recommence. `while remaining:` se lit « tant que la liste n'est pas vide », et `count=2` est une valeur par défaut. La première ligne du corps affecte deux noms d'un coup. Avec un meilleur score que la longueur, ce sera presque l'algorithme de la leçon 6.

# %%
print(shortest(variables))
print(shortest(variables, count=3))

# %% [markdown] tags=["slide"]
# ### Calculer avec numpy
#
# Une liste n'est pas un vecteur : pour calculer, il faut un `np.array`.

# %% tags=["fragment"]
x = np.array([1, 2, 3])
print([1, 2, 3] * 2)  # une liste est répétée
print(x * 2, x**2)  # un array se calcule terme à terme
print(x @ x)  # produit matriciel, le %*% de R

A = np.array([[1, 0, 0], [1, 1, 1]])
print(A.shape, A @ x)

# %% [markdown]
# `x @ x` est la somme des carrés, $1 + 4 + 9 = 14$. La matrice `A` se donne ligne par ligne, et `A.shape` rappelle ses dimensions. Les fonctions usuelles sont dans numpy : `np.sum`, `np.mean`, `np.sqrt`, et `np.log` pour le logarithme népérien.

# %% [markdown] tags=["slide"]
# ## 4. Les données, avec pandas
#
# `vt.load_data` charge un jeu de données du cours dans un **DataFrame**, le `data.frame` de pandas.

# %% tags=["fragment"]
swiss = vt.load_data("swiss")
swiss.head()

# %% [markdown]
# `head()` montre les cinq premières provinces, numérotées à partir de 0. Avant tout calcul, lisez la fiche du jeu de données : elle donne le sens des colonnes et dit si les données sont réelles, reconstruites ou simulées.

# %%
vt.data_card("swiss")

# %% [markdown]
# Une colonne s'obtient par son nom entre crochets : c'est une **Series**, un vecteur dont les éléments portent des étiquettes. Pour plusieurs colonnes, on donne une liste de noms, d'où les doubles crochets. Les méthodes s'enchaînent de gauche à droite, comme avec le `|>` de R.

# %%
swiss[["Fertility", "Education", "Catholic"]].describe().round(1)

# %% [markdown]
# pandas parle anglais : `count` est l'effectif, `mean` la moyenne et `std` l'écart type. L'indice de fécondité va de 35,0 à 92,5, pour une moyenne de 70,1.
#
# ### Choisir des lignes
#
# Pour choisir des lignes, on écrit une condition dans `.loc[lignes, colonnes]`.

# %% tags=["slide"]
catholic = swiss["Catholic"] > 50
print(f"{catholic.sum()} provinces sur {len(swiss)}")

fertility = swiss.loc[catholic, "Fertility"]
print(f"Leur fécondité moyenne : {fertility.mean():.1f}")

# %% [markdown]
# `catholic` vaut `True` ou `False` pour chaque province, et sa somme compte les `True`. La fécondité moyenne de ces provinces, 76,5, dépasse celle de l'ensemble. Pour choisir des lignes par leur position, on utilise `.iloc` : `swiss.iloc[:10]` donne les dix premières, et `swiss.iloc[10:]` les suivantes.
#
# Sur des colonnes, les conditions se combinent avec `&` (et) et `|` (ou), **chacune entre parenthèses** : `(a > 1) & (b < 2)`. Si vous oubliez les parenthèses, ou si vous écrivez `and`, Python répond par une longue erreur en anglais, qui ne casse rien : corrigez, et exécutez à nouveau.
#
# ### Exercice 0.3 · Filtrer, puis résumer
#
# Quelle est la fécondité moyenne des provinces où plus de 50 % des hommes travaillent dans l'agriculture **et** où les catholiques sont moins de 50 % ?

# %%
# <solution>
rows = (swiss["Agriculture"] > 50) & (swiss["Catholic"] < 50)
mean_fertility = swiss.loc[rows, "Fertility"].mean()
# </solution>
vt.exercise("0.3").check(mean_fertility)

# %% [markdown] tags=["solution"]
# `rows` vaut `True` ou `False` pour chaque province. Les parenthèses sont nécessaires parce que Python, contrairement à R, calcule `&` avant `>`. Et le mot `and` ne s'applique pas à des colonnes.

# %% [markdown] tags=["slide"]
# ## 5. Une régression
#
# Avec statsmodels, la formule est celle de R, **entre guillemets**. `ols` décrit le modèle, et `.fit()` l'ajuste.

# %% tags=["fragment"]
fit = smf.ols("Fertility ~ Education", swiss).fit()
print(f"R² = {fit.rsquared:.4f} ; SCR = {fit.ssr:.1f}")
pd.DataFrame({"Estimation": fit.params, "Erreur type": fit.bse}).round(3)

# %% [markdown]
# `fit.params` contient les coefficients et `fit.bse` leurs erreurs types ; `pd.DataFrame` en a fait un tableau, à partir d'un dictionnaire de colonnes. Un point de plus de conscrits instruits va avec 0,862 point de fécondité en moins, et cette seule variable rend compte de 44 % de la variabilité. `fit.ssr` est la somme des carrés des résidus, la **SCR** : plus elle est petite, plus le modèle passe près des points. On lit de même `fit.resid`, `fit.fittedvalues` et `fit.pvalues`, sans parenthèses, car ce sont des valeurs et non des méthodes.
#
# ### Tracer un nuage
#
# Pour dessiner, `vt.figure()` fournit une figure et ses axes matplotlib. On trace sur `axes`, et l'on termine la cellule par `figure` pour l'afficher.

# %% tags=["slide"]
figure, axes = vt.figure()
axes.scatter(swiss["Education"], swiss["Fertility"])
axes.plot(swiss["Education"], fit.fittedvalues, color="black")
axes.set(xlabel="Conscrits instruits (%)", ylabel="Indice de fécondité")
figure

# %% [markdown]
# La tendance est nette, mais les provinces peu instruites restent très dispersées : l'instruction n'explique pas tout. Le point isolé à droite est Genève.
#
# ### Toutes les variables
#
# Mettons toutes les variables, cette fois avec `vt.lm` : comme dans R, le point de la formule désigne toutes les autres colonnes.

# %% tags=["slide"]
full = vt.lm("Fertility ~ .", swiss)
full

# %% [markdown]
# Vous retrouvez le `summary` de R, en français ; la leçon 1 le détaille. Le $R^2$ monte à 0,7067. La notation `2.431e-05` se lit $2{,}431 \times 10^{-5}$.

# %% [markdown] tags=["slide"]
# ### `smf.ols` ou `vt.lm` ?
#
# | | `smf.ols` | `vt.lm` |
# |:--|:--|:--|
# | Origine | statsmodels | ce cours |
# | Ajustement | avec `.fit()` | immédiat |
# | Toutes les variables | à énumérer | `y ~ .` |
# | Nom contenant un point | `Q('Infant.Mortality')` | tel quel |
# | Affichage | `.summary()`, en anglais | direct, en français |

# %% [markdown]
# Les deux donnent les mêmes nombres, sous les mêmes noms (`params`, `ssr`…). Les leçons font d'abord les calculs avec numpy ou statsmodels, que vous retrouverez en entreprise, puis les automatisent avec `vt`. Les outils de `vt` acceptent les deux sortes de modèles.
#
# `vt.explore` ouvre un **widget** : à chaque case cochée, le modèle est réajusté. Ne cliquez pas tout de suite ! On apprend bien plus en pariant d'abord.

# %% [markdown] tags=["slide"]
# ### Prédisez, puis essayez
#
# 1. Dans le modèle complet, le coefficient d'`Agriculture` est négatif. Le sera-t-il encore si vous ne gardez que cette variable ?
# 2. Recochez les autres une à une. Pouvez-vous faire **baisser** le $R^2$ en cochant une case ?
# 3. Tout est coché. Quelle variable peut-on retirer en perdant le moins de $R^2$ ?

# %% tags=["slide", "output-only"]
examples = {"Toutes": variables, "Agriculture seule": ["Agriculture"]}  # pour les diapositives
vt.explore(full, criteria=["r2"], examples=examples)

# %% [markdown]
# Le coefficient d'`Agriculture` passe de −0,172 à 0,194. Les provinces agricoles sont plus fécondes, mais elles sont aussi moins instruites ; une fois les autres variables fixées, le lien s'inverse. **Un coefficient dépend des autres variables du modèle.** Il en va de même des p-valeurs, que le graphique montre en bleu sous 5 % et en orange au-dessus : ce sera le sujet de la leçon 2.
#
# Le $R^2$, lui, ne baisse jamais quand on coche une case. Mais sans `Examination`, il reste proche de 70 %. Faut-il alors la garder ? C'est toute la question de ce cours.

# %% [markdown] tags=["slide"]
# ## 6. Lire une erreur
#
# Commencez par la **dernière ligne** : elle dit quoi. Cherchez ensuite la flèche `---->` dans votre cellule : elle dit où.
#
# ```text
# ----> 1 swiss["fertility"].mean()
# ...
# KeyError: 'fertility'
# ```
#
# Ici, la colonne n'existe pas : il manque la majuscule.

# %% [markdown]
# Entre les deux, Python affiche souvent des dizaines de lignes venues des bibliothèques : sautez-les. Une erreur ne casse rien ; on corrige et l'on exécute à nouveau.
#
# | Erreur | Cause habituelle |
# |:--|:--|
# | `NameError` | Une faute de frappe, ou une cellule précédente non exécutée |
# | `KeyError` | Un nom de colonne inexact |
# | `AttributeError` | L'objet n'est pas celui que vous croyez : un `.fit()` oublié ? |
# | `TypeError` | Une opération impossible : `^` sur des décimaux, ou des `...` restés en place |
# | `ValueError` | `and` au lieu de `&` entre deux colonnes, ou des dimensions incompatibles |
# | `SyntaxError`, `IndentationError` | Une parenthèse, un deux-points ou un décalage manquant |
# | `VarselError` | Un outil du cours vous explique le problème, en français |
#
# ### Exercice 0.4 · Trois erreurs à la suite
#
# Ce code devrait calculer $\sqrt{SCR/n}$, la taille typique d'un résidu. Copiez-le à la place de la ligne `rmse = ...` et exécutez-le. Lisez le message, corrigez, recommencez : Python ne signale qu'une erreur à la fois.
#
# ```python
# model = smf.ols("Fertility ~ Agriculture + Catholic", swiss)
# residuals = model.resid
# rss = np.sum(residuals ^ 2)
# rmse = np.sqrt(rss / len(Swiss))
# ```

# %%
# <solution>
model = smf.ols("Fertility ~ Agriculture + Catholic", swiss).fit()
residuals = model.resid
rss = np.sum(residuals**2)
rmse = np.sqrt(rss / len(swiss))
# </solution>
vt.exercise("0.4").check(rmse)

# %% [markdown] tags=["solution"]
# L'`AttributeError` pointe la deuxième ligne, mais sa cause est à la première : sans `.fit()`, il n'y a pas encore de résidus. La `TypeError` vient de `^`, et la `NameError` de la majuscule de `Swiss`.

# %% [markdown]
# ### Exercice 0.5 · Votre première sélection
#
# Rassemblez tout. Écrivez `best_variable(data, response)`, qui renvoie le nom de la variable dont la régression simple a la **plus petite SCR**. Les candidates sont les colonnes de `data` (`data.columns`), sauf `response`. Ajustez les modèles avec `vt.lm`, en écrivant chaque formule avec une f-string. Remplacez les `...` par le corps de la fonction, en gardant le décalage ; elle sera essayée sur d'autres données que `swiss`.


# %%
def best_variable(data, response):
    # <solution>
    candidates = [name for name in data.columns if name != response]
    scores = {name: vt.lm(f"{response} ~ {name}", data).ssr for name in candidates}
    return min(scores, key=scores.get)
    # </solution>


vt.exercise("0.5").check(best_variable)

# %% [markdown] tags=["solution"]
# Une compréhension dresse la liste des candidates, une f-string écrit chaque formule, un dictionnaire range les scores, et `min` désigne la gagnante. Essayez `best_variable(swiss, "Fertility")` : c'est `Education`.

# %% [markdown]
# ### Exercice 0.6 · Retirer une variable
#
# Choisir une variable, c'était le premier geste de la sélection ; en retirer une est le second. Écrivez `without(names, dropped)`, qui renvoie une nouvelle liste : les éléments de `names`, dans le même ordre, sauf `dropped`. Par exemple, `without(["a", "b", "c"], "b")` doit donner `["a", "c"]`. Votre fonction sera essayée sur plusieurs listes.


# %%
def without(names, dropped):
    # <solution>
    return [name for name in names if name != dropped]
    # </solution>


vt.exercise("0.6").check(without)

# %% [markdown] tags=["solution"]
# La compréhension fabrique une nouvelle liste et laisse `names` intacte. C'est ce qu'il faut pour essayer un retrait sans perdre le modèle de départ.

# %% [markdown] tags=["slide"]
# ## À retenir
#
# - Exécutez les cellules **dans l'ordre**, et enregistrez.
# - Les indices partent de **0** ; la borne de droite est exclue.
# - La puissance s'écrit `**`, le produit matriciel `@`, les décimales avec un **point**.
# - `smf.ols(...)` demande `.fit()` ; `vt.lm(...)`, non.
# - Une erreur se lit **par la fin**.

# %% [markdown]
# ## L'équivalent en R
#
# Chaque leçon se termine par ses calculs refaits en R. Pour les exécuter tels quels, placez R dans le dossier de vos notebooks, avec `setwd` ou le menu *Session* de RStudio : les données du cours y sont, dans `datasets`.
#
# ```r
# swiss <- read.csv("datasets/swiss.csv")
#
# summary(swiss[, c("Fertility", "Education", "Catholic")])
# mean(swiss$Fertility[swiss$Catholic > 50])
#
# fit <- lm(Fertility ~ Education, data = swiss)
# plot(Fertility ~ Education, data = swiss)
# abline(fit)
# summary(lm(Fertility ~ ., data = swiss))
# ```
#
# Gardez ce lexique sous la main pour les leçons suivantes.
#
# | Pour… | R | Python |
# |:--|:--|:--|
# | affecter | `x <- 2` | `x = 2` |
# | vrai, faux, rien | `TRUE`, `FALSE`, `NULL` | `True`, `False`, `None` |
# | puissance, quotient entier | `x^2`, `7 %/% 2` | `x**2`, `7 // 2` |
# | créer un vecteur | `c(1, 2, 3)` | `np.array([1, 2, 3])` |
# | compter de 1 à 5 | `1:5` | `range(1, 6)` |
# | premier et dernier éléments | `v[1]`, `v[length(v)]` | `v[0]`, `v[-1]` |
# | allonger, chercher | `c(v, "a")`, `"a" %in% v` | `[*v, "a"]`, `"a" in v` |
# | un ensemble, sans ordre ni doublon | `unique(v)` | `set(v)` |
# | appliquer une fonction | `sapply(v, f)` | `[f(x) for x in v]` |
# | une fonction sans nom | `function(x) x + 1` | `lambda x: x + 1` |
# | parcourir noms et valeurs | `for (k in names(d))`, `d[[k]]` | `for k, value in d.items():` |
# | transposer, multiplier | `t(A) %*% A` | `A.T @ A` |
# | lire un fichier | `read.csv("f.csv")` | `pd.read_csv("f.csv")`, ou `vt.read_table("f.csv")`, qui devine le format |
# | créer un tableau | `data.frame(x = v)` | `pd.DataFrame({"x": v})` |
# | une colonne, les dimensions | `df$x`, `dim(df)` | `df["x"]`, `df.shape` |
# | filtrer | `df[df$x > 0, ]` | `df.loc[df["x"] > 0]` |
# | ajuster | `lm(y ~ x, df)` | `smf.ols("y ~ x", df).fit()` |
# | coefficients, SCR | `coef(fit)`, `deviance(fit)` | `fit.params`, `fit.ssr` |
# | obtenir de l'aide | `?lm` | `vt.lm?` |
#
# ## Quiz
#
# Chaque leçon se termine par cinq questions. Cochez un choix, puis cliquez sur **Valider** : c'est lui qui compte. Cochez ensuite les autres pour lire leurs commentaires.

# %%
vt.quiz("0")
