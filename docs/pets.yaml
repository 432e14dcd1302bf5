# A small OpenAPI document to try incur-go with. No service runs at its address.
openapi: 3.1.0
info: {title: Pets, version: '1', description: Keep track of pets.}
servers: [{url: 'http://localhost:8080'}]
security: [{token: []}]
paths:
  /pets:
    get:
      operationId: listPets
      summary: List the pets
      parameters:
        - {name: status, in: query, schema: {type: string, enum: [available, sold]}}
        - {name: page, in: query, schema: {type: integer}}
      responses:
        '200':
          description: One page of pets.
          content: {application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Pet'}}}}
    post:
      operationId: createPet
      summary: Add a pet
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Pet'}}}
      responses:
        '201':
          description: The new pet.
          content: {application/json: {schema: {$ref: '#/components/schemas/Pet'}}}
  /pets/{id}:
    delete:
      operationId: deletePet
      summary: Delete a pet
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
      responses: {'204': {description: The pet is gone.}}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  schemas:
    Pet:
      type: object
      required: [name]
      properties:
        id: {type: integer, readOnly: true}
        name: {type: string}
        status: {type: string, enum: [available, sold]}
