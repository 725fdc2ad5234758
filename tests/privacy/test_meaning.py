"""Values that only their surroundings give away, planted in every place that text is stored."""

import json

import pytest

from nirboard.events import Event
from nirboard.privacy import Anonymiser

# In each text, § stands for the planted value.
COMMANDS = [
    "gh secret set DEPLOY_KEY -b '§'",
    "gh secret set NPM_TOKEN <<< '§'",
    "echo § | wrangler secret put API_TOKEN",
    "fly secrets set STRIPE_WEBHOOK=§",
    "supabase secrets set RESEND=§",
    "heroku config:set SMTP_PASS=§ -a shop",
    "netlify env:set ALGOLIA_ADMIN_KEY §",
    "doppler secrets set DB_PASSWORD §",
    "aws ssm put-parameter --name /app/db --type SecureString --value §",
    "aws secretsmanager create-secret --name db --secret-string '§'",
    "aws configure set aws_secret_access_key §",
    "az keyvault secret set --vault-name v --name db --value '§'",
    "az login --service-principal -u app -p § --tenant t",
    "vault kv put secret/db pw=§",
    "vault kv put secret/db user=app value=§",
    "kubectl create secret docker-registry r --docker-password=§",
    "kubectl config set-credentials ci --token=§",
    "npm config set //images.example.org/:_authToken §",
    "git config --global github.token §",
    "poetry config pypi-token.internal §",
    "poetry config http-basic.internal bob §",
    "cargo login §",
    "wandb login §",
    "huggingface-cli login --token §",
    "twine upload -u bob -p § dist/*",
    "sqlcmd -S db -U sa -P §",
    "redis-cli AUTH §",
    "psql -c \"ALTER USER app WITH PASSWORD '§'\"",
    "echo 'bob:§' | chpasswd",
    "useradd -p § bob",
    "gpg --batch --passphrase § -d a.gpg",
    "ssh-keygen -t ed25519 -N '§' -f id",
    "openssl enc -aes-256-cbc -k § -in a",
    "ansible-vault encrypt_string '§' --name db",
    "cmdkey /add:srv /user:bob /pass:§",
    "[Environment]::SetEnvironmentVariable('API_TOKEN', '§', 'User')",
    "firebase functions:config:set mail.key=§",
    "launchctl setenv OPENROUTER_KEY §",
    "terraform apply -var 'db_password=§'",
    "smbclient -L host --user=bob%§",
    "nmcli dev wifi connect Home password §",
    "playwright-cli fill '#password' '§'",
    "gh secret set DEPLOY_KEY -b§",
    "circleci context store-secret org ci KEY <<< §",
    "docker secret create db - <<EOF\n§\nEOF",
    "echo '§' > /run/secrets/db",
    "echo § > ~/.vault-token",
]
OUTPUTS = [
    "id;login;passwd\n1;bob;§\n",
    "email\tapi_key\tplan\nx\t§\tpro\n",
    " id | username | password \n----+----------+----------\n  1 | bob      | § \n(1 row)",
    "+----+----------+\n| id | api_token |\n+----+----------+\n|  1 | § |\n+----+----------+",
    "NAME      CLIENT SECRET    CREATED\nweb       §    yesterday\n",
    "KeyName  Permissions  Value\n-------  -----------  -----\nkey1     FULL         §\n",
    "-[ RECORD 1 ]--\nusername | bob\npassword | §\n",
    "*** 1. row ***\n    user: bob\npassword: §\n",
    "   user      password\n0  bob       §\n",
    "Key                Value\n---                -----\ntoken              §\n",
    "Password  : §\nUserName  : bob\n",
    '[{"key": "SENDGRID_KEY", "target": ["production"], "value": "§"}]',
    '{"value": "§", "name": "db-password"}',
    '{"keys": [{"keyName": "key1", "permissions": "FULL", "value": "§"}]}',
    '{"ParameterKey": "DBPassword", "ParameterValue": "§"}',
    '{"appId": "a", "password": "§", "tenant": "t"}',
    '{"primaryKey": "§", "secondaryKey": "x"}',
    '{"columns": ["user", "password"], "rows": [["bob", "§"]]}',
    '{"passwords": ["§"]}',
    "{'client_secret': b'§'}",
    '<add key="SmtpPassword" value="§" />',
    '<property name="hibernate.connection.password" value="§"/>',
    '<input value="§" type="password">',
    "INSERT INTO users (name, password) VALUES ('bob', '§');",
    'declare -x GRAFANA_ADMIN_PW="§"',
    "DATADOG_APP_KEY=§",
    "        - name: REDIS_PASSWORD\n          value: §\n",
    "db.internal:5432:app:bob:§\n",
    "Your new API key is: §",
    "Generated admin password: §",
    "A temporary password is generated for root@localhost: §",
    "Unseal Key 1: §",
    "[default]\nsecret_key = §\n",
    "await page.getByLabel('Password').fill('§');",
    "Command '['mysql', '-uroot', '-p§']' returned non-zero exit status 1.",
    "Command '['docker', 'login', '-u', 'ci', '-p', '§']' returned non-zero exit status 1.",
    'variable "db_password" {\n  type    = string\n  default = "§"\n}',
    "Incorrect API key provided: §.",
    "Use § as the admin password.",
]
ARGUMENTS = [
    {"element": "Password textbox", "ref": "e7", "text": "§"},
    {"fields": [{"name": "Password", "type": "textbox", "ref": "e3", "value": "§"}]},
    {"selector": "input[name='passcode']", "text": "§"},
    {"action": "type", "target": "the password field", "text": "§"},
    {"description": "Type the password", "input": "§"},
    {"key": "STRIPE_SECRET", "value": "§"},
    {"form": {"login": "bob", "pass": "§"}},
    {"command": ["mysql", "-u", "root", "-p§"]},
]
FETCHES = [
    "gh auth token",
    "gcloud secrets versions access latest --secret db",
    "kubectl get secret db -o jsonpath='{.data.password}' | base64 -d",
    "aws ssm get-parameter --name /db --with-decryption --query Parameter.Value --output text",
    "az keyvault secret show --name db --query value -o tsv",
    "security find-generic-password -s db -w",
    "op read op://dev/db/password",
    "printenv DB_PASSWORD",
    "cat /run/secrets/db",
    "terraform output -raw admin_password",
    "docker exec ci cat /var/jenkins_home/secrets/initialAdminPassword",
    "pass work/db",
    "lpass show --password db",
    "az storage account keys list --query [0].value -o tsv",
    "terraform output db_password",
    "oc whoami -t",
    "Get-Secret -Name db -AsPlainText",
]
PERSONAL = [
    ('{"name": {"first_name": "§", "last_name": "Li"}}', "Yusuf"),
    ('{"firstName": "§"}', "Ingrid"),
    ('{"address": {"address1": "§", "zip": "19122"}}', "763 Broadway"),
    ('{"address": {"city": "Austin", "zip": "§"}}', "78712"),
    ('{"username": "§"}', "tnakamura"),
    ('{"author": {"login": "§"}}', "tnakamura"),
    ('{"displayName": "§"}', "thandiwe dube"),
    ('{"owner": "§"}', "tnakamura"),
    ("id,surname,city\n1,§,Leeds\n", "Featherstone"),
    ("date_of_birth: §", "1979-11-02"),
    ("Co-authored-by: § <t@example.org>", "tnakamura"),
    ("    12\t§\n     3\tOlu Adeyemi\n", "Wanjiru Kamau"),
    ("-rw-r--r--  1 § staff  120 Dec  1 a.txt", "tnakamura"),
    ("Logged in to github.com account § (keyring)", "tnakamura"),
    ("id,name,email\n1,§,t@example.org\n", "Xolani Vrzhbicki"),
    ("id,ssn\n1,§\n", "536804417"),
    ('{"account_number": "§"}', "40127733"),
    ('{"drivers_license": "§"}', "D4410982"),
    ('{"born": "§"}', "1979-04-02"),
    ('{"address": "§, Oslo"}', "Fjellbakken 4"),
    ('{"address": {"city": "Oslo", "line1": "§"}}', "Fjellbakken 4"),
]


@pytest.fixture
def password(noise):
    return f"{noise(4, 'bcdfg').title()}7{noise(8)}q2"


@pytest.fixture
def stored(key, rules):
    def store(*events):
        anonymiser = Anonymiser(key, rules, "full")
        for event in events:
            anonymiser.anonymise(event)
        return repr(events)

    return store


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_that_sets_a_secret_loses_it(stored, password, command):
    assert password not in stored(Event(kind="tool_call", command=command.replace("§", password)))


@pytest.mark.parametrize("output", OUTPUTS)
def test_a_secret_is_known_by_its_column_or_key(stored, password, output):
    text = output.replace("§", password)
    assert password not in stored(Event(kind="tool_result", exit_code=1, text=text))


@pytest.mark.parametrize("arguments", ARGUMENTS, ids=str)
def test_what_is_typed_into_a_secrets_field_is_removed(stored, password, arguments):
    text = json.dumps(arguments).replace("§", password)
    assert password not in stored(Event(kind="tool_call", tool="browser", arguments=text))


@pytest.mark.parametrize("command", FETCHES)
def test_what_a_command_fetches_from_a_secret_store_is_removed(stored, command):
    call = Event(kind="tool_call", session_id="s", call_id="c", command=command)
    result = Event(
        kind="tool_result", session_id="s", call_id="c", text="A notice.\nwinter-otter\n"
    )
    assert "winter-otter" not in stored(call, result)
    assert result.text.startswith("A notice.")


@pytest.mark.parametrize(
    ("command", "line"),
    [
        ("vault kv get secret/app", "stripe    §"),
        ("sops -d prod.yaml", "  stripe: §"),
        ("ansible-vault view prod.yml", "stripe: '§'"),
        ("redis-cli config get requirepass", '2) "§"'),
    ],
)
def test_a_fetched_value_goes_under_any_name_and_errors_stay(stored, password, command, line):
    text = f"{line.replace('§', password)}\nError: forbidden"
    result = Event(kind="tool_result", call_id="c", exit_code=1, text=text)
    assert password not in stored(Event(kind="tool_call", call_id="c", command=command), result)
    assert result.text.endswith("\nError: forbidden")


@pytest.mark.parametrize(("output", "value"), PERSONAL)
def test_personal_fields_are_removed_from_results(stored, output, value):
    assert value not in stored(Event(kind="tool_result", text=output.replace("§", value)))


@pytest.mark.parametrize(
    "text",
    [
        "OPENAI_API_KEY= python app.py",
        "Set DB_PASSWORD= then restart",
        "API_KEY=\nDEBUG=true",
        "gh secret list --repo shop",
        "cargo login failed again",
        "name,tokens,cost\nrun,1200,0.4\n",
        '{"primaryKey": "order_id"}',
        "Open Visual Studio Code, then run Claude Code in Docker Desktop.",
        "ssh-keygen -t ed25519 -N '' -f id",
        '{"address": "db.internal:5432"}',
        "echo done > /tmp/token",
        "Use GITHUB_TOKEN as the token.",
    ],
)
def test_harmless_text_stays(redact, text):
    assert redact(text) == text
