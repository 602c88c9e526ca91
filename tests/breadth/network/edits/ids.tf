# The import ID of each resource, for the script to read before it empties the state.
resource "terraform_data" "ids" {
  input = {
    "aws_vpc.main"                                      = aws_vpc.main.id
    "aws_vpc_ipv4_cidr_block_association.second"        = aws_vpc_ipv4_cidr_block_association.second.id
    "aws_vpc_dhcp_options.main"                         = aws_vpc_dhcp_options.main.id
    "aws_vpc_dhcp_options_association.main"             = aws_vpc.main.id
    "aws_subnet.public"                                 = aws_subnet.public.id
    "aws_subnet.private"                                = aws_subnet.private.id
    "aws_subnet.ipv6_only"                              = aws_subnet.ipv6_only.id
    "aws_network_acl.inline"                            = aws_network_acl.inline.id
    "aws_network_acl.bare"                              = aws_network_acl.bare.id
    "aws_network_acl_association.private"               = aws_network_acl_association.private.id
    "aws_network_acl_rule.ping"                         = "${aws_network_acl.bare.id}:110:1:false"
    "aws_network_acl_rule.out"                          = "${aws_network_acl.bare.id}:100:-1:true"
    "aws_internet_gateway.main"                         = aws_internet_gateway.main.id
    "aws_egress_only_internet_gateway.main"             = aws_egress_only_internet_gateway.main.id
    "aws_eip.nat"                                       = aws_eip.nat.id
    "aws_eip.nat_spare"                                 = aws_eip.nat_spare.id
    "aws_nat_gateway.public"                            = aws_nat_gateway.public.id
    "aws_nat_gateway.private"                           = aws_nat_gateway.private.id
    "aws_route_table.public"                            = aws_route_table.public.id
    "aws_route_table.private"                           = aws_route_table.private.id
    "aws_route.nat"                                     = "${aws_route_table.private.id}_0.0.0.0/0"
    "aws_route.nat64"                                   = "${aws_route_table.private.id}_64:ff9b::/96"
    "aws_route.egress_only"                             = "${aws_route_table.private.id}_::/0"
    "aws_route_table_association.private"               = "${aws_subnet.private.id}/${aws_route_table_association.private.route_table_id}"
    "aws_vpc_endpoint.s3"                               = aws_vpc_endpoint.s3.id
    "aws_vpc_endpoint.dynamodb"                         = aws_vpc_endpoint.dynamodb.id
    "aws_vpc_endpoint_route_table_association.dynamodb" = "${aws_vpc_endpoint.dynamodb.id}/${aws_route_table.private.id}"
    "aws_security_group.inline"                         = aws_security_group.inline.id
    "aws_security_group.bare"                           = aws_security_group.bare.id
    "aws_security_group_rule.ssh"                       = "${aws_security_group.bare.id}_ingress_tcp_22_22_10.0.0.0/8"
    "aws_security_group_rule.all_out"                   = "${aws_security_group.bare.id}_egress_all_0_0_0.0.0.0/0_::/0"
    "aws_vpc_security_group_ingress_rule.peers"         = aws_vpc_security_group_ingress_rule.peers.id
    "aws_vpc_security_group_egress_rule.dynamodb"       = aws_vpc_security_group_egress_rule.dynamodb.id
    "aws_network_interface.extra"                       = aws_network_interface.extra.id
    "aws_network_interface_attachment.extra"            = aws_network_interface_attachment.extra.id
    "aws_eip.extra"                                     = aws_eip.extra.id
    "aws_eip.host"                                      = aws_eip.host.id
    "aws_eip_association.host"                          = aws_eip_association.host.id
  }
}
