"""JupyterHub pour une classe. Chaque étudiant a un compte sur la machine, et son propre dossier."""

c = get_config()  # noqa: F821

c.Authenticator.allow_all = True  # ou allowed_users = {...}
c.Spawner.cmd = ["/opt/varsel/bin/varsel", "lab"]
c.Spawner.environment = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
c.Spawner.http_timeout = 90
