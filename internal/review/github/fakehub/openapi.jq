# Makes openapi.json, the requests that the Action may send, from GitHub's own description:
#
#   npm pack @octokit/openapi@24.0.0 && tar xzf octokit-openapi-24.0.0.tgz
#   jq -f openapi.jq package/generated/api.github.com.json >openapi.json

def used: .operationId | IN(
  "pulls/get", "pulls/list",
  "issues/list-comments", "issues/create-comment", "issues/update-comment", "issues/delete-comment");

def request: {operationId, parameters, requestBody, responses: (.responses | map_values({description: ""}))}
  | del(.requestBody | nulls)
  | del(.parameters, .requestBody | .. | objects | .description, .examples);

(.paths | map_values(map_values(objects | select(used) | request) | select(length > 0))) as $paths
| [$paths | .. | .["$ref"]? | strings | split("/") | last] as $names
| {
    openapi,
    info: (.info | {title, version, license}),
    paths: $paths,
    components: {
      parameters: (.components.parameters | with_entries(select(.key | IN($names[]))) | map_values({name, in: .in, required: (.required // false), schema}))
    }
  }
